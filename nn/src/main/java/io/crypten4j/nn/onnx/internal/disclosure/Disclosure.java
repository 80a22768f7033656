package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.onnx.internal.disclosure.Flow.Use;
import io.crypten4j.nn.onnx.internal.graph.Constants;
import io.crypten4j.nn.onnx.internal.graph.Constants.Constant;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which of a secret model's constants the other parties may learn: none, but for a use
 * whose role needs it in the clear. A constant with uses of both kinds becomes two.
 */
public final class Disclosure {
  private final Flow flow;
  private final SettingSources settings;
  private final Conventions conventions;
  private final FunctionRoles functions;
  private final Set<Use> byRole;

  /** The values that go into arithmetic on positions, whose numbers need not be conventional. */
  private final Set<String> forPositions;

  /** The values that are computed in the clear for a role. */
  private final Set<String> forRoles;

  /** The values that the model's results are computed with. */
  private final Set<String> data;

  private final GraphProto graph;
  private final Set<String> parameters;
  private final List<TensorProto> initializers = new ArrayList<>();
  private final Map<String, PlainTensor> secrets = new LinkedHashMap<>();
  private final Map<Use, String> copies = new HashMap<>();
  private final List<String> refusals = new ArrayList<>();

  /**
   * The graph is sorted, has unique names, and has given up its constants. A parameter is never
   * disclosed, and is kept even if no node reads it.
   */
  public Disclosure(GraphProto graph, int opset, Constants constants, Set<String> parameters) {
    this.graph = graph;
    this.parameters = parameters;
    List<Constant> used = constants.usedBy(graph).stream().filter(Disclosure::mayHaveRole).toList();
    flow = new Flow(graph, opset);
    settings = new SettingSources(flow, graph.getInputList());
    conventions = new Conventions(graph, used);
    Literals literals = new Literals(flow, used);
    PositionRoles positions = new PositionRoles(flow, used, literals, conventions, settings);
    MaskRoles masks = new MaskRoles(flow, literals);
    functions = new FunctionRoles(flow, literals, conventions, positions);
    byRole =
        operands()
            .filter(
                use -> positions.isPublic(use) || masks.isPublic(use) || functions.isPublic(use))
            .collect(Collectors.toSet());
    forRoles = flow.before(byRole.stream().map(Use::name), use -> true);
    forPositions =
        flow.before(byRole.stream().filter(positions::isPublic).map(Use::name), use -> true);
    Set<String> sizes =
        flow.after(
            flow.nodes().stream()
                .filter(node -> PositionRoles.SOURCES.contains(node.getOpType()))
                .flatMap(Flow::results));
    data =
        flow.before(
            operands()
                .filter(
                    use -> !isPublic(use) && !use.isIndex() && !Flow.MOVES.contains(use.operator()))
                .map(Use::name),
            use -> !use.isIndex() && Flow.results(use.node()).noneMatch(sizes::contains));
    Set<String> read = Graphs.freeNames(graph);
    constants
        .named(name -> read.contains(name) || parameters.contains(name))
        .forEach(constant -> decide(constant, constants));
    refuseInputs();
  }

  private static boolean mayHaveRole(Constant constant) {
    return constant.origin() != Constants.Origin.CONFIDENTIAL;
  }

  private Stream<Use> operands() {
    return flow.nodes().stream().flatMap(flow::operands);
  }

  private boolean isPublic(Use use) {
    return settings.needs(use)
        || byRole.contains(use)
        || (flow.isOperand(use) && Flow.results(use.node()).anyMatch(forRoles::contains));
  }

  private void decide(Constant constant, Constants constants) {
    String name = constant.name();
    List<Use> uses = flow.uses(name);
    if (constant.origin() == Constants.Origin.FILLER || constant.values().shape().numel() == 0) {
      disclose(constant);
      return;
    }
    Optional<Use> setting = settings.settingOf(name);
    boolean parameter = parameters.contains(name);
    boolean refused =
        setting.isPresent()
            && (parameter
                || !mayHaveRole(constant)
                || !settings.isLiteral(constant, data.contains(name), conventions));
    if (refused) {
      refusals.add(SettingSources.refusal(setting.orElseThrow(), "the weight '" + name + "'"));
    }
    boolean alsoWeight =
        setting.isEmpty()
            && forPositions.contains(name)
            && data.contains(name)
            && !conventions.isPattern(constant.values());
    if (parameter
        || !mayHaveRole(constant)
        || refused
        || alsoWeight
        || uses.stream().noneMatch(this::isPublic)) {
      hide(name, constant, parameter, uses);
      return;
    }
    disclose(constant);
    List<Use> others =
        uses.stream()
            .filter(
                use ->
                    flow.isOperand(use)
                        && !isPublic(use)
                        && !Set.of(Flow.LINK, "If").contains(use.operator()))
            .filter(use -> !use.isIndex() || constant.values().shape().numel() == 1)
            .toList();
    if (!others.isEmpty()) {
      String copy = constants.freshName(name);
      hide(copy, constant, false, others);
      others.forEach(use -> copies.put(use, copy));
    }
  }

  private void disclose(Constant constant) {
    initializers.add(Tensors.encode(constant.name(), constant.values(), constant.typeCode()));
  }

  private void hide(String name, Constant constant, boolean parameter, List<Use> uses) {
    TensorProto.Builder header =
        Tensors.header(name, constant.values().shape(), constant.typeCode()).toBuilder();
    if (parameter) {
      header.setParameter(true);
    } else if (constant.type().dtype == DType.REAL && uses.stream().anyMatch(this::needsSign)) {
      header.setPositive(true);
    }
    initializers.add(header.build());
    secrets.put(name, constant.values());
  }

  private boolean needsSign(Use use) {
    return Flow.MOVES.contains(use.operator())
        ? Flow.results(use.node())
            .flatMap(name -> flow.uses(name).stream())
            .anyMatch(functions::needsSign)
        : functions.needsSign(use);
  }

  /** A model without weights is only a function, whose caller may give it public settings. */
  private void refuseInputs() {
    if (initializers.stream().noneMatch(this::isWeight)) {
      return;
    }
    settings.inputRefusal(graph.getInputList()).ifPresent(refusals::add);
  }

  private boolean isWeight(TensorProto tensor) {
    return !Tensors.hasData(tensor)
        && ((tensor.getParameter() && !flow.uses(tensor.getName()).isEmpty())
            || (Tensors.shape(tensor).numel() > 1 && data.contains(tensor.getName())));
  }

  /** The graph with its constants as initializers, of which the secret ones have no data. */
  public GraphProto graph() {
    return withCopies(graph).toBuilder().addAllInitializer(initializers).build();
  }

  private GraphProto withCopies(GraphProto inner) {
    GraphProto.Builder changed = inner.toBuilder().clearNode();
    for (NodeProto node : inner.getNodeList()) {
      NodeProto.Builder copy = Graphs.mapSubgraphs(node, this::withCopies).toBuilder();
      Flow.inputs(node)
          .forEach(use -> copy.setInput(use.position(), copies.getOrDefault(use, use.name())));
      changed.addNode(copy);
    }
    return changed.build();
  }

  public Map<String, PlainTensor> secrets() {
    return secrets;
  }

  /** Why the model cannot be made secret. */
  public Optional<String> refusal() {
    return refusals.stream().findFirst();
  }
}
