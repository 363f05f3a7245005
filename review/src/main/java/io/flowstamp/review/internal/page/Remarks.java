package io.flowstamp.review.internal.page;

import io.flowstamp.problem.Problem;
import java.util.List;

/**
 * What a page has to say of one element, beyond what the flow itself tells.
 *
 * @param status a few words such as "disabled", or none
 * @param absent whether it is left out of the result
 * @param decided the values that something had a say in
 * @param untouched the others
 */
public record Remarks(
    String status,
    boolean absent,
    List<Problem> problems,
    List<Row> decided,
    List<Row> untouched,
    List<Link> links) {

  Tally tally() {
    return Tally.sum(decided.stream().map(Row::tally)).plus(Tally.of(problems, false));
  }

  int untouchedCount() {
    return untouched.size();
  }
}
