package io.flowstamp.deploy.internal.apply;

import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.state.ServerReader;
import io.flowstamp.deploy.internal.state.ServerState;

/** What the applications of one set of plans have in common. */
record ExecutionContext(
    Rest rest,
    ServerReader reader,
    ServerChecks questions,
    Revisions revisions,
    Switches switches,
    Canvas canvas,
    ContextWriter contexts,
    ComponentEditor editor,
    Uploader uploader) {

  static ExecutionContext of(ServerChecks questions, ServerState state, Revisions revisions) {
    Rest rest = questions.rest();
    Canvas canvas = Canvas.of(rest, state);
    ContextWriter contexts = new ContextWriter(rest, state);
    return new ExecutionContext(
        rest,
        questions.reader(),
        questions,
        revisions,
        new Switches(rest, revisions),
        canvas,
        contexts,
        new ComponentEditor(rest, revisions, contexts),
        new Uploader(rest, questions.reader(), canvas, contexts));
  }
}
