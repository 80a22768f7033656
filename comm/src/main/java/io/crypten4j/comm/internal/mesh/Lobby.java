package io.crypten4j.comm.internal.mesh;

import io.crypten4j.comm.Job;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.frames.Handshake;
import io.crypten4j.comm.internal.link.Call;
import io.crypten4j.comm.internal.link.Switchboard;
import io.crypten4j.comm.internal.transport.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Sorts the parties that come to a dealer into jobs, and holds each until all have come. Event loop
 * only.
 */
public final class Lobby implements Switchboard.Desk {
  private record JobKey(String id, List<String> members) {}

  private record Forming(String founder, TlsCommunicator mesh) {}

  private final Endpoint endpoint;
  private final Switchboard switchboard;
  private final String self;
  private final Consumer<Failure> onRefusal;
  private final Consumer<TlsCommunicator> onSettled;
  private final Map<JobKey, Forming> forming = new HashMap<>();

  /** Reports each call that fits no job, and each job once it is connected or has failed. */
  public Lobby(
      Endpoint endpoint,
      Switchboard switchboard,
      Consumer<Failure> onRefusal,
      Consumer<TlsCommunicator> onSettled) {
    this.endpoint = endpoint;
    this.switchboard = switchboard;
    this.self = endpoint.self().name();
    this.onRefusal = onRefusal;
    this.onSettled = onSettled;
  }

  /** The jobs that still lack a party. */
  public List<TlsCommunicator> forming() {
    return forming.values().stream().map(Forming::mesh).toList();
  }

  @Override
  public boolean isOnlyHomeOf(String jobId) {
    return true;
  }

  @Override
  public void admit(Call call) {
    String peer = call.peer();
    Hello hello = call.theirs();
    Optional<Failure> refusal = Handshake.compareVersion(self, peer, hello);
    if (refusal.isEmpty()) {
      try {
        Job job = Handshake.job(hello);
        Handshake.checkMembers(endpoint.cluster(), job, self);
        Handshake.checkMembers(endpoint.cluster(), job, peer);
        join(call, job);
        return;
      } catch (IllegalArgumentException e) {
        refusal = Optional.of(new Failure(self, self + " refused the job: " + e.getMessage()));
      }
    }
    onRefusal.accept(refusal.get());
    call.connection().refuse(refusal.get());
  }

  private void join(Call call, Job job) {
    String peer = call.peer();
    Hello answer = Handshake.hello(job, endpoint.options());
    JobKey key = new JobKey(job.id(), job.members());
    Forming group = forming.get(key);
    if (group != null && group.mesh().cutOff().contains(peer)) {
      group.mesh().fail(Failure.restarted(peer, self));
    }
    if (group == null || group.mesh().failure().isPresent()) {
      group = found(key, peer, job);
    } else if (call.dialler() == null && !group.mesh().cutOff().isEmpty()) {
      // An earlier party may be dead, and would take this one with it. It will call again.
      call.connection().close();
      return;
    }
    TlsCommunicator mesh = group.mesh();
    if (!mesh.absent().contains(peer)) {
      call.connection()
          .refuse(
              new Failure(
                  peer,
                  "%s is already connecting job '%s' to %s; jobs that start together need different ids"
                      .formatted(peer, job.id(), self)));
      return;
    }
    Handshake.compare(group.founder(), mesh.job(), peer, call.theirs()).ifPresent(mesh::fail);
    call.answer(answer);
    mesh.attach(call, answer);
  }

  private Forming found(JobKey key, String founder, Job job) {
    TlsCommunicator mesh = new TlsCommunicator(endpoint, switchboard, job);
    Forming group = new Forming(founder, mesh);
    forming.put(key, group);
    mesh.whenLinked(() -> forming.remove(key, group));
    mesh.whenSettled(() -> endpoint.execute(() -> settled(key, group)));
    return group;
  }

  private void settled(JobKey key, Forming group) {
    forming.remove(key, group);
    onSettled.accept(group.mesh());
  }
}
