export * from './average.ts';
export * from './covariance.ts';
export * from './digitize.ts';
export * from './histograms.ts';
export * from './logsumexp.ts';
export * from './missing.ts';
export * from './partition.ts';
export * from './quantiles.ts';
