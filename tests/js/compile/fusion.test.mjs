// What is fused, and that it keeps the bits of the plain run.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { conv2d, gelu, linear, quantize, relu, sigmoid, silu } from 'synor-tensor/nn';
import { checkProgram, SMALL } from './programs.mjs';
import { assertAsPlain, normal } from './support.mjs';

const ACTIVATIONS = [relu, sigmoid, silu, gelu, (x) => gelu(x, { approximate: 'tanh' })];

function assertPlan(plan, ...patterns) {
  assert.equal(plan.length, patterns.length, plan.join('\n'));
  for (const [i, pattern] of patterns.entries()) assert.match(plan[i], pattern);
}

// First, as a loop that was compiled before is not written again.
it('every emitted module is valid', (t) => {
  const { Module } = WebAssembly;
  const verdicts = [];
  const construct = (target, [bytes]) => {
    verdicts.push(WebAssembly.validate(bytes));
    return new target(bytes);
  };
  WebAssembly.Module = new Proxy(Module, { construct });
  t.after(() => Object.assign(WebAssembly, { Module }));
  for (let number = 5000; number < 5200; number++) checkProgram(number, SMALL);
  assert.ok(verdicts.length > 200, `${verdicts.length} modules`);
  assert.ok(verdicts.every(Boolean));
  const shaped = (n) => assertAsPlain((x) => x.mul(x).sub(3).exp().abs(), normal([n]));
  shaped(100);
  const before = verdicts.length;
  for (const n of [101, 64, 5000]) shaped(n);
  assert.equal(verdicts.length, before, 'a new shape compiles nothing');
});

describe('groups', () => {
  const around = (u) =>
    u
      .slice(':-2', '1:-1')
      .add(u.slice('2:', '1:-1'))
      .add(u.slice('1:-1', ':-2'))
      .add(u.slice('1:-1', '2:'));

  it('a stencil is one pass, with or without padding', () => {
    assertPlan(assertAsPlain(around, normal([20, 30])), /\[18,28\]: add ×3 \(4 loads, 1 store/);
    const padded = (u) =>
      around(
        u.pad(
          [
            [1, 1],
            [1, 1],
          ],
          2,
        ),
      );
    assertPlan(assertAsPlain(padded, normal([20, 30])), /\[20,30\]: .*\(4 loads, 1 store/);
  });

  it('a large copy whose middle is overwritten is copied only at its border', () => {
    const relax = (u) => {
      const next = u.clone();
      next.slice('1:-1', '1:-1').assign(around(u).mul(0.25));
      return next;
    };
    const shapes = assertAsPlain(relax, normal([200, 150])).map((line) => line.match(/\[.*\]/)[0]);
    assert.deepEqual([...new Set(shapes)].sort(), ['[150]', '[198,148]', '[198]']);
  });

  it('pairwise distances store no tensor of differences', () => {
    const energy = (p) =>
      p.unsqueeze(1).sub(p.unsqueeze(0)).square().sum(-1).add(0.01).rsqrt().sum(1);
    assertPlan(assertAsPlain(energy, normal([50, 3])), /\[50,50\]: .*rsqrt.*\(6 loads, 1 store/);
  });

  it('other ops run between groups, and equal ones run once', () => {
    const fn = (x) => x.neg().cumsum(0).add(x.neg().cumsum(0)).abs();
    assertPlan(assertAsPlain(fn, normal([40])), /: neg /, /^op cumsum$/, /: add, abs /);
  });

  it('more ops, operands and waiting values than a group holds', () => {
    const fn = (...xs) => {
      const waves = Array.from({ length: 300 }, (_, i) =>
        xs[i % 100]
          .to(i % 3 ? 'fp64' : 'fp16')
          .add(i)
          .sin(),
      );
      return [waves.reduceRight((a, b) => a.sub(b)), ...xs.map((x) => x.neg())];
    };
    assertAsPlain(fn, normal(...Array(100).fill([70])));
  });
});

describe('products', () => {
  const sizes = [
    [
      [1, 70],
      [70, 37],
    ],
    [
      [5, 1],
      [1, 2],
    ],
    [
      [37, 21],
      [21, 3],
    ],
    [
      [70, 33],
      [33, 130],
    ],
    [
      [3, 9, 20],
      [20, 17],
    ],
    [
      [2, 1, 9, 20],
      [3, 20, 17],
    ],
    [
      [1, 4101],
      [4101, 19],
    ],
    [
      [23, 4101],
      [4101, 19],
    ],
  ];

  it('matmul takes over a bias and an activation', () => {
    for (const [i, [left, right]] of sizes.entries()) {
      for (const turn of [(x) => x, (x) => x.transpose(-1, -2).clone().transpose(-1, -2)]) {
        const inputs = () => [...normal(left, right)().map(turn), Tensor.randn(right.slice(-1))];
        const activate = ACTIVATIONS[i % ACTIVATIONS.length];
        const check = (fn, pattern) => assertPlan(assertAsPlain(fn, inputs), pattern);
        check((a, b, c) => activate(a.matmul(b).add(c)), /^op matmul \+ add \+ \w+$/);
        check((a, b, c) => c.add(a.matmul(b)), /^op matmul \+ add$/);
        check((a, b) => activate(a.matmul(b)), /^op matmul \+ \w+$/);
      }
    }
  });

  it('but not a column, a single number, or sums that are needed too', () => {
    const both = (a, b, c) => {
      const sums = a.matmul(b);
      return [sums, relu(sums.add(c))];
    };
    assertPlan(assertAsPlain(both, normal([4, 5], [5, 4], [4])), /^op matmul$/, /^group/);
    for (const shape of [[4, 1], [1], [2, 1, 4]]) {
      const plan = assertAsPlain((a, b, c) => a.matmul(b).add(c), normal([4, 5], [5, 4], shape));
      assertPlan(plan, /^op matmul$/, /^group/);
    }
  });

  it('linear and conv2d take over an activation', () => {
    for (const activate of ACTIVATIONS) {
      for (const rows of [1, 30]) {
        const inputs = normal([rows, 64], [19, 64], [19]);
        const dense = (x, w, b) => activate(linear(x, w, b));
        assertPlan(assertAsPlain(dense, inputs), /^op linear \+ \w+$/);
        const weights = ['q8_0', 'q4_0', 'q4_0'].map((format) =>
          quantize(Tensor.randn([19, 64]), format),
        );
        const quantized = (x, _, b) => weights.map((w) => activate(linear(x, w, b)));
        assertPlan(assertAsPlain(quantized, inputs), ...Array(3).fill(/ \+ \w+$/));
      }
      for (const size of [1, 3]) {
        const inputs = normal([2, 16, 14, 14], [16, 16, size, size], [16]);
        const plan = assertAsPlain((x, w, b) => activate(conv2d(x, w, b)), inputs);
        assertPlan(plan, /^op conv2d \+ \w+$/);
      }
    }
  });
});

describe('closing reductions', () => {
  const cases = [
    [[7, 300], -1],
    [[300, 40], 0],
    [[300, 3], 0],
    [[3, 100, 20], 1],
    [[3, 100, 5], 1],
    [[20_000], undefined],
    [[40, 3], -1],
    [[4, 40], 0],
  ];
  const spoilers = {
    ordinary: (x) => x,
    overflowing: (x) => x.clamp(-1, 1).mul(x.dtype === 'fp64' ? 1.7e308 : 3e38),
    'NaN and infinite': (x) => x.maskedFill(x.gt(2.7), NaN).maskedFill(x.lt(-2.7), Infinity),
  };

  for (const [name, spoil] of Object.entries(spoilers)) {
    it(`${name} values give the plain bits`, () => {
      for (const [shape, axis] of cases) {
        for (const dtype of ['fp32', 'fp64', 'bf16']) {
          const inputs = () => [spoil(Tensor.randn(shape).to(dtype))];
          for (const op of ['sum', 'mean', 'min', 'max', 'norm']) {
            const plan = assertAsPlain((x) => x.neg()[op](axis), inputs);
            if (op !== 'norm' || shape.at(axis) > 8) assertPlan(plan, /^group.*neg.* 1 store\)/);
          }
        }
      }
    });
  }

  it('any and all, which stop early', () => {
    const decide = (x) => [x.gt(2.5).any(1), x.lt(2.5).all(0)];
    assertPlan(assertAsPlain(decide, normal([60, 70])), /gt, any/, /lt, all/);
  });

  it('a tensor that was overwritten twice gives the sum of its last values', () => {
    const fn = (a, b) => Tensor.zeros([40]).assign(a).assign(b).sum();
    assertAsPlain(fn, normal([40], [40]));
  });
});

describe('programs of 10,000 ops and more', () => {
  const repeat = (start, step) =>
    Array.from({ length: 10_000 }).reduce((x, _, i) => step(x, i), start);
  const programs = {
    chain: (x, y) => repeat(x, (z) => z.mul(0.5).add(y)),
    'in place': (x, y) => repeat(x, (z) => z.add(y, { out: z })),
    'row by row': (x, y) =>
      repeat(Tensor.zeros([10_000, 20]), (m, i) => m.slice(i).assign(i % 2 ? x : y) && m),
    'all alive': (x) => Tensor.stack(Array.from({ length: 10_000 }, (_, i) => x.add(i))),
    shifting: (x) => repeat(x, (z) => z.flip().add(1)),
  };
  for (const [name, program] of Object.entries(programs))
    it(name, () => void assertAsPlain(program, normal([20], [20])));
});
