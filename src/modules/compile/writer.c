#include "modules/compile/writer.h"

// A length that is filled in afterwards takes this many bytes, whatever it is.
enum { LENGTH_BYTES = 4 };

__attribute__((noinline)) void syn_put_byte(syn_writer *writer, int byte) {
  if (writer->bytes) writer->bytes[writer->length] = (uint8_t)byte;
  writer->length++;
}

__attribute__((noinline)) void syn_put_number(syn_writer *writer, ptrdiff_t number) {
  for (; number >= 0x40; number >>= 7) syn_put_byte(writer, (int)(number & 0x7f) | 0x80);
  syn_put_byte(writer, (int)number);
}

__attribute__((noinline)) void syn_put(syn_writer *writer, int opcode, ptrdiff_t number) {
  syn_put_byte(writer, opcode);
  syn_put_number(writer, number);
}

__attribute__((noinline)) void syn_put_vector_op(syn_writer *writer, int opcode) {
  syn_put_byte(writer, 0xfd);
  syn_put_byte(writer, opcode);
  if (opcode >= 0x80) syn_put_byte(writer, 1);
}

static void put_text(syn_writer *writer, const char *text, size_t size) {
  for (size_t i = 0; i + 1 < size; i++) syn_put_byte(writer, text[i]);
}

int32_t syn_begin_module(syn_writer *writer, bool is_shared) {
  static const char start[] = "\0asm\1\0\0\0"
                              "\1\10\1\x60\4\x7f\x7f\x7f\x7f\0" // its type
                              "\2\x48\3"                        // three imports
                              "\3env\14__table_base\3\x7f\0"
                              "\3env\31__indirect_function_table\1\x70\0\0"
                              "\3env\6memory\2";
  static const char rest[] = "\0\x80\x80\4"           // of 0 to 65536 pages
                             "\3\2\1\0"               // one function
                             "\11\7\1\0\x23\0\13\1\0" // which goes in the table
                             "\12\0\0\0\0\1\0\0\0\0"; // its code
  put_text(writer, start, sizeof start);
  syn_put_byte(writer, is_shared ? 3 : 1);
  put_text(writer, rest, sizeof rest);
  return writer->length;
}

static void fill_in_length(const syn_writer *writer, int32_t start) {
  for (int i = 0; writer->bytes && i < LENGTH_BYTES; i++)
    writer->bytes[start - LENGTH_BYTES + i] =
        (uint8_t)(((writer->length - start) >> 7 * i & 0x7f) | (i + 1 < LENGTH_BYTES ? 0x80 : 0));
}

void syn_end_module(syn_writer *writer, int32_t body) {
  fill_in_length(writer, body);
  fill_in_length(writer, body - LENGTH_BYTES - 1);
}
