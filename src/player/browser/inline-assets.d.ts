declare module '*?url&inline' {
  /** The file as a base64 data URL. */
  const url: string;
  export default url;
}
