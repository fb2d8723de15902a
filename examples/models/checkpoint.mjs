// Reads a saved model. What the examples do not compute is refused, or their numbers would be wrong.

/** The names that transformers gives to the activations of `linear`. */
export const ACTIVATIONS = {
  gelu: 'gelu',
  gelu_new: 'geluTanh',
  gelu_pytorch_tanh: 'geluTanh',
  relu: 'relu',
  silu: 'silu',
  swish: 'silu',
};

/** `supported` lists the values that each key, such as `a.b`, may have if it is set. */
export function checkConfig(config, supported) {
  for (const [key, values] of Object.entries(supported)) {
    const value = key.split('.').reduce((parent, part) => parent?.[part], config) ?? null;
    if (value === null || values.includes(value)) continue;
    const only = values.length > 0 ? `only ${values.join(', ')}` : 'no value for it';
    throw new Error(
      `config.json sets ${key} to ${JSON.stringify(value)}, but this example supports ${only}.`,
    );
  }
}

export function tensorOf(tensors, name) {
  if (!tensors.has(name)) throw new Error(`The model's weights have no ${name}.`);
  return tensors.get(name);
}
