// A made-up BERT whose layer does nothing, so that texts are close when they share words.
import { Tensor } from 'synor-tensor';
import { writeSafetensors } from 'synor-tensor/io';

const WIDTH = 32;
const POSITIONS = 64;
const WORDS = ['[UNK]', 'kitten', 'sofa', 'taxes', 'april', 'train', 'late', 'lee', 'clock'];

const config = {
  model_type: 'bert',
  max_position_embeddings: POSITIONS,
  num_attention_heads: 2,
  num_hidden_layers: 1,
};

const tokenizer = {
  added_tokens: [],
  normalizer: { type: 'Lowercase' },
  pre_tokenizer: { type: 'BertPreTokenizer' },
  post_processor: null,
  decoder: null,
  model: {
    type: 'WordPiece',
    unk_token: '[UNK]',
    continuing_subword_prefix: '##',
    vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])),
  },
};

const weights = {
  'embeddings.word_embeddings.weight': Tensor.eye(WIDTH),
  'embeddings.position_embeddings.weight': Tensor.zeros([POSITIONS, WIDTH]),
  'embeddings.token_type_embeddings.weight': Tensor.zeros([2, WIDTH]),
};
function addLayer(name, weight) {
  weights[`${name}.weight`] = weight;
  weights[`${name}.bias`] = Tensor.zeros([WIDTH]);
}
const at = 'encoder.layer.0';
for (const name of ['embeddings', `${at}.attention.output`, `${at}.output`])
  addLayer(`${name}.LayerNorm`, Tensor.ones([WIDTH]));
for (const name of ['self.query', 'self.key', 'self.value', 'output.dense'])
  addLayer(`${at}.attention.${name}`, Tensor.zeros([WIDTH, WIDTH]));
for (const name of ['intermediate', 'output'])
  addLayer(`${at}.${name}.dense`, Tensor.zeros([WIDTH, WIDTH]));

/** The bytes of each file, by name. */
export const TINY_BERT = {
  'config.json': Buffer.from(JSON.stringify(config)),
  'tokenizer.json': Buffer.from(JSON.stringify(tokenizer)),
  'tokenizer_config.json': Buffer.from('{}'),
  'model.safetensors': Buffer.from(writeSafetensors(weights)),
};
