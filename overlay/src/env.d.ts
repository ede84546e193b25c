/** A parameter of the function that the server wraps the bundle in. */
declare const secrets: import("./protocol").Secrets;

declare module "*.css" {
  const text: string;
  export default text;
}
