/** A parameter of the function that the server wraps the bundle in. */
declare const secrets: import("./protocol").Secrets;
/** Another: a pattern for the origins of the developer's own hosts. */
declare const ownOrigins: string;

declare module "*.css" {
  const text: string;
  export default text;
}
