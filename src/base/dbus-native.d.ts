declare module "dbus-native/lib/message.js" {
  export function marshall(message: import("dbus-native").Message): Buffer;
}
