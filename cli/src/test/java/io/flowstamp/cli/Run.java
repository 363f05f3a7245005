package io.flowstamp.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One call of the command line, within this process. */
record Run(int status, String out, String err) {
  static Run of(Object... args) {
    return with(Map.of(), false, args);
  }

  static Run with(Map<String, String> environment, boolean terminal, Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] words =
        Stream.of(args)
            .flatMap(arg -> arg instanceof List<?> list ? list.stream() : Stream.of(arg))
            .map(String::valueOf)
            .toArray(String[]::new);
    int status = Main.run(new Console(out, terminal, err, terminal, environment), words);
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
