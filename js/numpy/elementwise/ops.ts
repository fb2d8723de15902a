// The ops of include/synor/functions.h.
import { kind, maps, read } from '../../core.ts';
import { BinaryFunction, UnaryFunction } from '../../engine/abi.ts';
import type { Op } from '../../op/definition.ts';
import { lazyOp } from '../call.ts';
import { engine } from '../module.ts';

export const unaryOp = (name: keyof typeof UnaryFunction): Op =>
  lazyOp(name, () =>
    maps([kind.operand('x'), kind.out], (result, x) =>
      engine().syn_evaluate_unary(UnaryFunction[name], read(x), result),
    ),
  );

export const binaryOp = (name: keyof typeof BinaryFunction): Op =>
  lazyOp(name, () =>
    maps([kind.operand('x1'), kind.operand('x2'), kind.out], (result, a, b) =>
      engine().syn_evaluate_binary(BinaryFunction[name], read(a), read(b), result),
    ),
  );
