declare module 'pdfjs-dist/image_decoders/pdf.image_decoders.mjs' {
  export const VerbosityLevel: { readonly ERRORS: number };
  export function setVerbosityLevel(level: number): void;
  export class JpegImage {
    constructor(options: { decodeTransform?: Int32Array });
    parse(bytes: Uint8Array, options: { dnlScanLines: number }): void;
    getData(options: { width: number; height: number; forceRGBA: boolean }): Uint8ClampedArray;
  }
}
