import { Tensor } from 'synor-tensor';
import { adam, adamW, clipByGlobalNorm, cosineSchedule, sgd } from 'synor-tensor/grad';

const STEPS = 12;

// The gradients of each step, with some so small that the place of eps matters.
const inputs = () => ({
  w: Tensor.randn([5, 7]),
  b: Tensor.randn([]),
  empty: Tensor.zeros([0, 3]),
  gw: Tensor.randn([STEPS, 5, 7]).mul(Tensor.from([1, 10, 0.1, 1e-4, 1e-8, 0, 1])),
  gb: Tensor.randn([STEPS]),
});

const trained = (name, optimizer, made, scheduler = 'None') => ({
  name,
  inputs,
  hasGradient: false,
  tolerance: 2e-6,
  ours({ w, b, empty, gw, gb }) {
    let params = [w, b, empty];
    let state = optimizer.init(params);
    for (let i = 0; i < STEPS; i++)
      ({ params, state } = optimizer.update(params, [gw.slice(i), gb.slice(i), empty], state));
    return params;
  },
  torch: `
optimizer = torch.optim.${made.replace('(', '([w, b], ')}
scheduler = ${scheduler}
for w.grad, b.grad in zip(gw.detach(), gb.detach()): optimizer.step(); scheduler and scheduler.step()
w, b, empty`,
});

const clipped = (max) => ({
  name: `clipByGlobalNorm to ${max}`,
  inputs: () => ({ w: Tensor.randn([5, 7]), b: Tensor.randn([3]) }),
  hasGradient: false,
  ours: ({ w, b }) => clipByGlobalNorm([w, b], max),
  torch: `
w.grad, b.grad = w.detach().clone(), b.detach().clone()
torch.nn.utils.clip_grad_norm_([w, b], ${max})
w.grad, b.grad`,
});

const learningRate = 0.1;

export default [
  trained('sgd by default', sgd(), 'SGD()'),
  trained(
    'sgd with dampened momentum and decay',
    sgd({ learningRate, momentum: 0.9, dampening: 0.3, weightDecay: 0.05 }),
    'SGD(lr=0.1, momentum=0.9, dampening=0.3, weight_decay=0.05)',
  ),
  trained(
    "sgd with Nesterov's momentum",
    sgd({ learningRate, momentum: 0.8, nesterov: true }),
    'SGD(lr=0.1, momentum=0.8, nesterov=True)',
  ),
  trained('adam by default', adam(), 'Adam()'),
  trained('adam at a high rate', adam({ learningRate }), 'Adam(lr=0.1)'),
  trained(
    'adam with every option',
    adam({ learningRate, betas: [0, 0.9], eps: 1e-3, weightDecay: 0.2 }),
    'Adam(lr=0.1, betas=(0.0, 0.9), eps=1e-3, weight_decay=0.2)',
  ),
  trained("adamW's own decay", adamW({ learningRate }), 'AdamW(lr=0.1)'),
  trained(
    'adamW on a cosine',
    adamW({ learningRate: cosineSchedule(0.1, STEPS, { finalRate: 0.02 }), weightDecay: 0.3 }),
    'AdamW(lr=0.1, weight_decay=0.3)',
    `torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, ${STEPS}, 0.02)`,
  ),
  clipped(1),
  clipped(100),
];
