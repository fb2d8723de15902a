export * from './convolution.ts';
export * from './cosine.ts';
export * from './short-time.ts';
export * from './windows.ts';
