export type Connection = object;
