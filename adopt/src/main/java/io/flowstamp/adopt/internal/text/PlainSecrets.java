package io.flowstamp.adopt.internal.text;

import com.google.common.collect.Range;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.document.Flow;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The secrets that a flow spells out, and that must stay out of a repository. Reports mask on the
 * least suspicion; here a wrong guess would turn a script or a path into a variable to be set.
 */
public final class PlainSecrets {
  /** A switch, a number, a path, an address or a JSONPath. */
  private static final Pattern PLAIN =
      Pattern.compile("(?i)true|false|none|null|.{0,3}|\\$[.\\[].*|\\.?/.*|\\w+://.*");

  private static final Pattern GENERATED = Pattern.compile("(?=.*[\\d!@%+=])\\S{6,}");
  private static final Pattern CODE = Pattern.compile("(?s).*[(\\[].*|[?:@&*$].{0,40}");

  private PlainSecrets() {}

  /** Where the secrets lie in a value, in order. What NiFi looks up at run time is none. */
  public static List<Range<Integer>> in(Descriptor property, String value) {
    if (value.isEmpty() || property.serviceReference()) {
      return List.of();
    }
    List<Range<Integer>> within =
        Secrets.credentialsIn(value).stream().filter(range -> isLiteral(value, range)).toList();
    return isSecret(property, value) ? List.of(Range.closedOpen(0, value.length())) : within;
  }

  private static boolean isSecret(Descriptor property, String value) {
    String name = property.name();
    if (NifiText.hasExpression(value)) {
      return false;
    } else if (Flow.isEncrypted(value) || (property.sensitive() && !property.guessed())) {
      return true;
    }
    boolean suspect =
        Secrets.looksSecret(name)
            && !name.matches("(?i).*(service|provider|id|name|file|type)")
            && GENERATED.matcher(value).matches();
    boolean named = Secrets.readsAsSecret(name) || name.equalsIgnoreCase("Authorization");
    return (named || suspect) && !PLAIN.matcher(value).matches();
  }

  private static boolean isLiteral(String value, Range<Integer> range) {
    int start = range.lowerEndpoint();
    String text = value.substring(start, range.upperEndpoint());
    boolean quoted = start > 0 && "'\"".indexOf(value.charAt(start - 1)) >= 0;
    boolean assigned = !quoted && value.startsWith("= ", start - 2);
    return !NifiText.hasExpression(text)
        && NifiText.canReplace(value, start, range.upperEndpoint())
        && !assigned
        && !PLAIN.matcher(text).matches()
        && !(value.contains("\n") && CODE.matcher(text).matches());
  }
}
