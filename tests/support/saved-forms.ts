const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

/** The ways in which editors and shells save one text. */
export const SAVED_FORMS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  'UTF-16': (text) => utf16(text.replaceAll('\n', '\r\n')),
  'big-endian UTF-16': (text) => utf16(text).swap16(),
  tabs: (text) => text.replaceAll(' ', '\t'),
  'trailing spaces': (text) => text.replaceAll('\n', '  \n'),
  'no last line end': (text) => text.trimEnd(),
};
