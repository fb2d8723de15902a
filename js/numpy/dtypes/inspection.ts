// The standard's way to ask what a library supports.
import { DTYPE_NAMES, kind, limitArguments } from '../../core.ts';
import { MAX_RANK } from '../../engine/abi.ts';
import type { DType, DTypeName } from '../../engine/dtypes.ts';
import { numpy } from '../call.ts';
import { device } from '../shapes/parameters.ts';
import { isHalf } from './kinds.ts';
import { type DTypeKind, kindTest } from './parameters.ts';

/** The keys of the results are the standard's own. */
export interface NamespaceInfo {
  capabilities(): {
    'boolean indexing': boolean;
    'data-dependent shapes': boolean;
    'max dimensions': number;
  };
  defaultDevice(): 'cpu';
  defaultDtypes(options?: {
    device?: 'cpu';
  }): Record<'real floating' | 'complex floating' | 'integral' | 'indexing', DType>;
  devices(): 'cpu'[];
  /** The standard's dtypes, or those of a kind, by the standard's names. */
  dtypes(options?: {
    device?: 'cpu';
    kind?: DTypeKind | readonly DTypeKind[];
  }): Partial<Record<DTypeName, DType>>;
}

const isStandard = (dtype: DType) => !isHalf(dtype) && dtype !== 'int4';

/** The standard's `__array_namespace_info__`: the capabilities, devices and dtypes. */
export function arrayNamespaceInfo(): NamespaceInfo {
  limitArguments('arrayNamespaceInfo', 0, arguments);
  return {
    capabilities: () => ({
      'boolean indexing': true,
      'data-dependent shapes': true,
      'max dimensions': MAX_RANK,
    }),
    defaultDevice: () => 'cpu',
    defaultDtypes: (...given) =>
      numpy(
        'defaultDtypes',
        given,
        () => [device()],
        () =>
          ({
            'real floating': 'fp32',
            'complex floating': 'complex64',
            integral: 'int32',
            indexing: 'int32',
          }) as const,
      ),
    devices: () => ['cpu'],
    dtypes: (...given) =>
      numpy(
        'dtypes',
        given,
        () => [kind.key(kindTest(), () => true), device()],
        (matches) => {
          const found = DTYPE_NAMES.filter((dtype) => isStandard(dtype) && matches(dtype));
          return Object.fromEntries(found.map((dtype) => [dtype.replace('fp', 'float'), dtype]));
        },
      ),
  };
}
