import type { ByteSource } from './files.ts';

/** A browser has no paths: every string is a URL. */
export const openFile = async (_place: string | URL): Promise<ByteSource | undefined> => undefined;

export const pathBeside = async (
  _place: string | URL,
  _name: string,
): Promise<string | undefined> => undefined;

export const { TextDecoder, TextEncoder } = globalThis;
