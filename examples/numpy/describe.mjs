// Describes each column of a table with gaps, as pandas does. The comments give the NumPy.
import * as np from 'synor-tensor/numpy';

export function describe(table) {
  const isGap = np.isnan(table); // is_gap = np.isnan(table)
  const complete = np.index(table, np.logicalNot(np.any(isGap, 1))); // table[~is_gap.any(1)]
  return {
    count: np.countNonzero(np.logicalNot(isGap), 0), // np.count_nonzero(~is_gap, 0)
    mean: np.nanmean(table, 0), // np.nanmean(table, 0)
    std: np.nanstd(table, 0, { ddof: 1 }), // np.nanstd(table, 0, ddof=1)
    quartiles: np.nanquantile(table, [0.25, 0.5, 0.75], 0), // np.nanquantile(table, [.25, .5, .75], 0)
    filled: np.where(isGap, np.nanmedian(table, 0), table), // np.where(is_gap, np.nanmedian(table, 0), table)
    correlation: np.corrcoef(complete, { rowvar: false }), // np.corrcoef(complete, rowvar=False)
  };
}
