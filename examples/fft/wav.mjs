// A WAV file's sound, scaled as Python's readers scale it.
import { Tensor } from 'synor-tensor';
import wavefile from 'wavefile';

const [INTEGERS, FLOATS, EXTENSIBLE] = [1, 3, 0xfffe];

/** The mean of the channels, from -1 to 1, and the samples a second. */
export function readWav(bytes) {
  const wav = new wavefile.WaveFile(bytes);
  const { audioFormat, subformat, bitsPerSample, numChannels, sampleRate } = wav.fmt;
  const format = audioFormat === EXTENSIBLE ? subformat[0] : audioFormat;
  if (format !== INTEGERS && format !== FLOATS)
    throw new Error(`The WAV file is compressed (format ${format}). Save it as PCM.`);
  // The library takes the floats of an extensible file, which ffmpeg writes, for integers.
  const { samples: data } = wav.data;
  const stored =
    format === FLOATS
      ? Tensor.fromBytes(data, [(8 * data.length) / bitsPerSample], `fp${bitsPerSample}`)
      : Tensor.from(wav.getSamples(true));
  if (!stored.size) throw new Error('The WAV file holds no sound.');
  const mono = stored.reshape([-1, numChannels]).mean(1);
  const fullScale = format === FLOATS ? 1 : 2 ** (bitsPerSample - 1);
  const silence = bitsPerSample === 8 ? fullScale : 0;
  return { samples: mono.sub(silence).div(fullScale).to('fp32'), rate: sampleRate };
}
