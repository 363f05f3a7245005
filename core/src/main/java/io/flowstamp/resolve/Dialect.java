package io.flowstamp.resolve;

/** Who wrote a text, which settles what its placeholders may name. */
enum Dialect {
  /** A flow or a feed's entry: most names are NiFi's, and the literal text is NiFi's to read. */
  TEMPLATE,
  /** A configuration value: every name is ours, and the literal text is data. */
  CONFIGURATION,
  /** An untrusted feed's entry: only the feed's own fields, and the rest is data. */
  UNTRUSTED
}
