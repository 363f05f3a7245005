package io.flowstamp.history.run;

import com.github.javaparser.ast.nodeTypes.NodeWithBody;
import com.github.javaparser.ast.stmt.BlockStmt;
import com.github.javaparser.ast.stmt.ExpressionStmt;
import com.github.javaparser.ast.stmt.ForEachStmt;
import com.github.javaparser.ast.stmt.IfStmt;
import com.github.javaparser.ast.stmt.ReturnStmt;
import com.github.javaparser.ast.stmt.Statement;
import com.github.javaparser.ast.stmt.SwitchStmt;
import com.github.javaparser.ast.stmt.TryStmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Runs the statements of one frame. */
final class Statements {
  /** How a statement ends, from the mildest. */
  enum End {
    NORMALLY,
    LEAVES_BLOCK,
    LEAVES_METHOD
  }

  private final Frame frame;
  private final Expressions expressions;
  private int possibleExits;

  Statements(Interpreter interpreter, Frame frame) {
    this.frame = frame;
    this.expressions = new Expressions(interpreter, frame);
  }

  End run(Statement statement) {
    if (statement instanceof ExpressionStmt simple) {
      expressions.value(simple.getExpression());
    } else if (statement instanceof BlockStmt block) {
      Set<String> outer = Set.copyOf(frame.locals.keySet());
      End end = all(block.getStatements());
      frame.locals.keySet().retainAll(outer);
      return end;
    } else if (statement instanceof IfStmt choice) {
      return choose(choice);
    } else if (statement instanceof ForEachStmt loop) {
      return repeat(loop);
    } else if (statement instanceof TryStmt attempt) {
      return run(attempt.getTryBlock());
    } else if (statement instanceof SwitchStmt choice) {
      choice.getEntries().forEach(entry -> oneOf(List.of(entry.getStatements(), List.of())));
    } else if (statement.isSynchronizedStmt()) {
      return run(statement.asSynchronizedStmt().getBody());
    } else if (statement instanceof NodeWithBody<?> loop) {
      oneOf(List.of(List.of(loop.getBody()), List.of()));
    } else if (statement instanceof ReturnStmt exit) {
      exit.getExpression().map(expressions::value).ifPresent(frame.results::add);
      return End.LEAVES_METHOD;
    } else if (statement.isThrowStmt()) {
      return End.LEAVES_METHOD;
    } else if (statement.isContinueStmt() || statement.isBreakStmt()) {
      return End.LEAVES_BLOCK;
    }
    return End.NORMALLY;
  }

  private End all(List<Statement> statements) {
    for (Statement statement : statements) {
      End end = run(statement);
      if (end != End.NORMALLY) {
        return end;
      }
    }
    return End.NORMALLY;
  }

  private End choose(IfStmt choice) {
    List<Statement> then = List.of(choice.getThenStmt());
    List<Statement> otherwise = choice.getElseStmt().stream().toList();
    return expressions.value(choice.getCondition()) instanceof Boolean holds
        ? all(holds ? then : otherwise)
        : oneOf(List.of(then, otherwise));
  }

  /** Takes every way. What follows is no longer certain if one of them may skip it. */
  private End oneOf(List<List<Statement>> ways) {
    boolean certain = frame.certain;
    int exitsBefore = possibleExits;
    List<End> ends = new ArrayList<>();
    for (List<Statement> way : ways) {
      frame.certain = false;
      ends.add(all(way));
    }
    if (Collections.max(ends) != End.NORMALLY) {
      possibleExits++;
    }
    frame.certain = certain && possibleExits == exitsBefore;
    return Collections.min(ends);
  }

  private End repeat(ForEachStmt loop) {
    for (Object item : Items.in(expressions.value(loop.getIterable()))) {
      frame.locals.put(loop.getVariableDeclarator().getNameAsString(), item);
      List<Statement> body = List.of(loop.getBody());
      End end = item == Values.UNKNOWN ? oneOf(List.of(body, List.of())) : all(body);
      if (end == End.LEAVES_METHOD) {
        return end;
      }
    }
    return End.NORMALLY;
  }
}
