// When a function is traced again, what a replay sees, and what cannot be traced.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { scope, seed, Tensor } from 'synor-tensor';
import { compile, explain } from 'synor-tensor/compile';
import { assertFails } from '../support/assertions.mjs';
import { assertAsPlain, counting, normal, of, thrice } from './support.mjs';

const holds = (tensor, values) => assert.deepEqual(tensor.toArray(), values);

describe('keys', () => {
  it('shapes, strides and dtypes count, and offsets do not', () => {
    const twice = counting((x) => x.slice('1:').mul(2));
    const m = Tensor.from([1, 2, 3, 4, 5, 6], { shape: [3, 2] });
    for (const row of [1, 0, 2]) holds(twice(m.slice(row)), [4 * row + 4]);
    assert.equal(twice.traces, 1);
    thrice(() => {
      holds(twice(m.slice(':2', 0)), [6]);
      holds(twice(of(1, 2, 3)), [4, 6]);
      assert.equal(twice(of(1, 2).to('int8')).dtype, 'int8');
    });
    assert.equal(twice.traces, 4);
  });

  it('0, -0, 0n and false differ, and NaN is itself', () => {
    const divide = compile((x, k) => x.div(k));
    const echo = counting((k) => k);
    thrice(() => {
      holds(divide(of(1), 0), [Infinity]);
      holds(divide(of(1), -0), [-Infinity]);
      for (const k of [0, -0, 0n, false, '', '0', null, undefined, NaN]) assert.equal(echo(k), k);
    });
    assert.equal(echo.traces, 9);
  });

  for (const [name, holder] of Object.entries({
    'a plain object': {},
    'an instance': new (class {})(),
    'a function': () => {},
  })) {
    it(`a changed property of ${name} is seen`, () => {
      const add = counting((x, o) => x.add(o.k ?? -1));
      for (const k of [1, 1, 1, 2, 2, 1]) holds(add(of(1), Object.assign(holder, { k })), [1 + k]);
      assert.equal(add.traces, 2);
      delete holder.k;
      holds(add(of(1), Object.assign(holder, { other: 1 })), [0]);
    });
  }

  it('shared storage counts, with the distance between the views', () => {
    const bump = counting((a, b) => {
      a.add(1, { out: a });
      return b.mul(1);
    });
    thrice(() => {
      const [x, y, z] = [of(1, 2), of(1, 2, 3), of(1, 2, 3)];
      holds(bump(of(1, 2), of(1, 2)), [1, 2]);
      holds(bump(x, x), [2, 3]);
      holds(bump(y.slice(':2'), y.slice('1:')), [3, 3]);
      holds(bump(z.slice('1:'), z.slice(':2')), [1, 3]);
    });
    assert.equal(bump.traces, 4);
  });

  it('numbers among the arguments are not taken for shared storage', () => {
    const add = compile((a, b) => a.add(b));
    const x = of(1);
    thrice(() => holds(add(x, x), [2]));
    for (const rest of [
      [1, 0, 0],
      [1, 0, 0, true],
    ])
      holds(add(x, of(5), ...rest), [6]);
  });

  it('the latest 32 traces are kept', () => {
    const add = counting((x, k) => x.add(k));
    for (let k = 0; k < 32; k++) add(of(1), k);
    for (const k of [0, 32, 0, 2]) add(of(1), k);
    assert.equal(add.traces, 33);
    holds(add(of(1), 1), [2]);
    assert.equal(add.traces, 34);
    assert.match(explain(add), /^32 traces;/);
  });
});

describe('captured values', () => {
  it('a tensor is read afresh, and outlives its handle', () => {
    const w = of(3);
    const scale = compile((x) => x.mul(w));
    thrice(() => holds(scale(of(1, 2)), [3, 6]));
    w.fill(5);
    holds(scale(of(1, 2)), [5, 10]);
    w.dispose();
    holds(scale(of(1, 2)), [5, 10]);
  });

  it('so is a typed array, but numbers, plain arrays and bindings are frozen', () => {
    const [typed, plain] = [Float32Array.of(1), [10]];
    let [number, bound] = [100, of(1000)];
    const sum = compile(() => Tensor.from(typed).add(Tensor.from(plain)).add(number).add(bound));
    thrice((call) => {
      holds(sum(), [1111 + call]);
      typed[0]++;
      [plain[0], number, bound] = [0, 0, of(0)];
    });
  });

  it('a captured tensor may be an argument too, in any order of calls', () => {
    for (const order of ['wwwooow', 'ooowwwo']) {
      const w = of(0);
      const step = compile((x) => {
        w.add(1, { out: w });
        return x.mul(10);
      });
      for (const [i, which] of [...order].entries())
        holds(step(which === 'w' ? w : of(-1)), [which === 'w' ? 10 * (i + 1) : -10]);
    }
  });

  it('and the argument may be any row of it', () => {
    const m = Tensor.from([1, 2, 4], { shape: [3, 1] });
    const fromFirst = compile((row) => row.sub(m.slice(0)));
    thrice(() => {
      for (const row of [1, 2, 0]) holds(fromFirst(m.slice(row)), [2 ** row - 1]);
    });
  });
});

describe('trees', () => {
  it('tensors in arrays, objects and Maps are arguments and results', () => {
    const fn = counting(({ list }, map) => ({
      tens: [list[0].mul(10), 'text'],
      map: new Map([[7, map.get('k').neg()]]),
    }));
    thrice((call) => {
      const { tens, map } = fn({ list: [of(call + 1)] }, new Map([['k', of(call + 2)]]));
      holds(tens[0], [10 * call + 10]);
      assert.equal(tens[1], 'text');
      holds(map.get(7), [-call - 2]);
    });
    assert.equal(fn.traces, 1);
  });

  it('an argument, a captured tensor or a repeated result comes back as itself', () => {
    const w = of(1);
    const fn = compile((x) => [x, w, ...Array(2).fill(x.neg()), x.slice('1:')]);
    thrice(() => {
      const x = of(1, 2);
      const [same, captured, first, second, view] = fn(x);
      assert.ok(same === x && captured === w && first === second);
      view.fill(9);
      holds(x, [1, 9]);
    });
  });

  it('one tensor passed twice is told from two views of it', () => {
    const first = compile((a, _) => a);
    const x = of(1, 2);
    thrice(() => assert.ok(first(x, x) === x && first(x, x.slice(':')) === x));
  });

  it('a cycle is an error', () => {
    const cycle = [];
    cycle.push(cycle);
    assertFails(() => compile(() => 0)(cycle), 'argument', 'cycle');
    assertFails(() => compile(() => cycle)(), 'argument', 'cycle');
  });
});

describe('replays', () => {
  it('a later call never changes an earlier result', () => {
    const fn = compile((x) => [x.mul(2), of(7), Tensor.zeros([1])]);
    const results = [1, 2, 3, 4].map((n) => {
      const made = fn(of(n));
      for (const constant of made.slice(1)) constant.add(n, { out: constant });
      return made;
    });
    for (const [i, made] of results.entries())
      holds(Tensor.concat(made), [2 * i + 2, 8 + i, 1 + i]);
  });

  it('nothing is rewritten or contracted', () => {
    const log = compile((x) => x.pow(x).log());
    const difference = compile((a, b) => a.mul(a).sub(b.mul(b)));
    thrice(() => {
      holds(log(of(0)), [0]);
      holds(difference(of(0.3), of(0.3)), [0]);
    });
  });

  it('random functions draw afresh and in order, even if unused', () => {
    const noisy = (x) => {
      Tensor.randn([3]);
      return x.add(Tensor.randn([4])).sub(Tensor.randn([4]));
    };
    const [expected, actual] = [noisy, compile(noisy)].map((fn) => {
      seed(5);
      return [0, 1, 2].map(() => fn(of(1)).toArray());
    });
    assert.deepEqual(actual, expected);
    assert.notDeepEqual(actual[1], actual[2]);
  });

  it('seed is replayed in its turn', () => {
    const draw = () => {
      const before = Tensor.randn([2]);
      seed(9);
      return [before, Tensor.randn([2])];
    };
    assertAsPlain(draw, () => []);
  });

  it('writes keep their order among reads', () => {
    const count = of(0);
    const fn = compile((x) => {
      const before = x.add(count);
      x.slice('1:').assign(x.slice(':-1'));
      count.add(1, { out: count });
      x.set(9, 0);
      return [before, x.add(count)];
    });
    thrice((n) => {
      const x = of(1, 2, 3);
      holds(Tensor.concat([...fn(x), x]), [1 + n, 2 + n, 3 + n, 10 + n, 2 + n, 3 + n, 9, 1, 2]);
    });
  });

  it('an unused op is dropped with its error', () => {
    const fn = compile((x, index) => x.take(index) && x.neg());
    for (const index of [0, 0, 99]) holds(fn(of(1), of(index).to('int32')), [-1]);
  });

  it('scope and dispose do no harm, inside or outside', () => {
    const fn = compile((x) => {
      const y = scope(() => x.add(of(1)).mul(2));
      x.dispose();
      return y;
    });
    const x = of(1);
    thrice(() => scope(() => holds(fn(x), [4])));
  });

  it('a compiled function becomes a part of its caller', () => {
    const inner = compile((x) => x.mul(2));
    thrice(() => inner(Tensor.ones([5])));
    const plan = assertAsPlain((x) => inner(x.add(1)).neg(), normal([5]));
    assert.deepEqual(plan, ['group over [5]: add, mul, neg (1 load, 1 store)']);
  });
});

describe('errors', () => {
  const failsInside = (fn, ...parts) => assertFails(() => compile(fn)(of(1)), 'argument', ...parts);

  it('reading values names the op and the way out', () => {
    const reads = {
      item: (x) => x.item(),
      get: (x) => x.neg().get(0),
      toArray: (x) => x.toArray(),
      toTypedArray: (x) => x.toTypedArray(),
      data: (x) => x.data,
      equals: (x) => of(1).equals(x),
    };
    for (const [name, read] of Object.entries(reads))
      failsInside(read, new RegExp(`^${name}: `), 'read it outside', 'Tensor.where');
    failsInside(() => Tensor.randn([1]).item(), /^item: /);
    failsInside((x) => of(1).assign(x).item(), /^item: /);
  });

  it('a tensor made only from numbers may be read', () => {
    const fn = compile((x) => x.mul(of(1, 2).sum().item()));
    thrice((call) => holds(fn(of(call)), [3 * call]));
  });

  it('so does a shape that depends on values', () => {
    failsInside((x) => x.nonzero(), /^nonzero: /, 'call it outside');
    failsInside((x) => x.maskedSelect(x.gt(0)), /^maskedSelect: /, 'Tensor.where');
    failsInside((x) => x.to('int32').bincount(), /^bincount: /, 'length');
  });

  it('bincount with a length fails only in a call that outgrows it', () => {
    const count = compile((x) => x.to('int32').bincount(3).mul(2));
    thrice(() => holds(count(of(0, 2, 2)), [2, 0, 4]));
    assertFails(() => count(of(0, 2, 5)), 'shape', /^bincount: /, '[6]', '[3]');
    holds(count(of(1, 1, 1)), [0, 6, 0]);
  });

  it('a typed array that the function wraps is neither written nor returned', () => {
    failsInside((x) => Tensor.from(new Float32Array(1)).assign(x).neg(), 'write', 'copy: true');
    failsInside(() => Tensor.from(new Float32Array(1)), 'return', 'copy: true');
    const fn = compile((x) => {
      const own = Tensor.from(Float32Array.of(1), { copy: true });
      return own.add(x, { out: own });
    });
    thrice(() => holds(fn(of(2)), [3]));
  });

  it('other arguments, results and functions are refused', () => {
    assertFails(() => compile((x) => x)(new Float32Array(1)), 'argument', 'Tensor.from');
    failsInside(() => new Date(), 'must return');
    failsInside(async (x) => x, 'async');
    failsInside((x) => Promise.resolve(x), 'async');
    assertFails(() => compile(1), 'argument', /^compile: /);
    assertFails(() => explain(() => 0), 'argument', /^explain: /);
  });

  it('a failed trace is forgotten, and leaves no watcher', () => {
    let fails = true;
    const fn = counting((x) => {
      const y = x.neg();
      if (fails) throw new RangeError('mine');
      return y;
    });
    assert.throws(() => fn(of(1)), RangeError);
    assert.equal(
      Tensor.ones([1])
        .add(Tensor.randn([1]).isNaN())
        .item(),
      1,
    );
    fails = false;
    thrice(() => holds(fn(of(2)), [-2]));
    assert.equal(fn.traces, 2);
  });
});
