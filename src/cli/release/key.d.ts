declare module "*.pub" {
  const text: string;
  export default text;
}
