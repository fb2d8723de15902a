export {
  type LstsqResult,
  lstsq,
  type MatrixRankOptions,
  matrixRank,
  type PinvOptions,
  pinv,
} from './least-squares.ts';
export { type QrMode, type QrResult, qr } from './qr.ts';
export { type SvdOptions, type SvdResult, svd, svdvals } from './svd.ts';
