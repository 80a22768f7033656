package io.crypten4j.spark.internal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Cost;
import io.crypten4j.core.spi.CostReading;
import io.crypten4j.spark.internal.task.PartitionTask;
import io.crypten4j.spark.internal.task.TaskConfig;
import io.crypten4j.spark.internal.task.TaskReport;
import io.crypten4j.spark.internal.task.TaskReport.Kind;
import io.crypten4j.spark.internal.task.TaskSettings;
import io.crypten4j.spark.internal.task.Threads;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs a call's tasks as one barrier job for each attempt. The barrier stage is its job's last, and
 * Spark never repeats such a stage, so only the drivers together start another attempt.
 */
public final class BarrierJobs implements AutoCloseable {
  /** The driver's side of a call. */
  public interface Call {
    /** What the next attempt's tasks do. */
    PartitionTask.Work work();

    /** Runs the job, in a thread of its own. */
    default void consume(JavaRDD<Row> output, int attempt) {
      output.count();
    }

    /** Talks to the tasks, once they have their sessions. */
    void direct(Attempt attempt);
  }

  private static final Logger LOG = LoggerFactory.getLogger(BarrierJobs.class);

  private final SparkContext spark;
  private final Slots slots;
  private final Drivers drivers;
  private final JobOptions options;
  private final String run;
  private final String keyFile;
  private final List<TaskConfig.Card> members = new ArrayList<>();
  private final TaskListener taskListener;
  private int calls;
  private long rounds;
  private long bytes;
  private long dealerBytes;

  public BarrierJobs(
      Slots slots, Drivers drivers, Cluster cluster, Path keyFile, String job, JobOptions options) {
    this.spark = slots.spark();
    this.slots = slots;
    this.drivers = drivers;
    this.options = options;
    // Tasks that outlive an earlier run of the same job must not meet this one's.
    this.run = job + "/" + HexFormat.of().toHexDigits(drivers.session().publicSeed());
    this.keyFile = keyFile.toString();
    cluster.parties().forEach(party -> members.add(TaskConfig.Card.of(cluster.member(party))));
    if (options.settings().protocol().hasDealer()) {
      Member dealer = cluster.member(cluster.dealer().orElseThrow());
      if (dealer.isOutboundOnly()) {
        throw new IllegalArgumentException(
            dealer.name()
                + " is outbound only, but Spark's tasks need a dealer that they can call");
      }
      members.add(TaskConfig.Card.of(dealer));
    }
    String host = spark.getConf().get("spark.driver.host").replaceAll("[\\[\\]]", "");
    this.taskListener =
        TaskListener.open(
            cluster.member(drivers.self()),
            host,
            options.ports(),
            TaskSettings.of(options.settings()).timeouts());
  }

  /** Returns the number of the attempt that succeeded at every party. */
  public int run(JavaRDD<Row> rows, Call call) {
    calls++;
    for (int number = 1; ; number++) {
      drivers.together(
          "find a slot for every task",
          () -> {
            slots.awaitExecutors(options.partitions());
            return true;
          });
      Attempt attempt =
          new Attempt(run + "/call-" + calls + "/attempt-" + number, drivers, options.partitions());
      try {
        start(attempt, number, rows, call);
        attempt.introduce();
        // It may hold a password, so it does not travel with the tasks.
        attempt.sendToAll(options.settings().network().proxy().orElse("").getBytes(UTF_8));
        call.direct(attempt);
        attempt.finish().forEach(this::count);
        return number;
      } catch (Attempt.Lost e) {
        String message =
            "attempt %d of %d failed: %s".formatted(number, options.attempts(), e.getMessage());
        if (number == options.attempts()) {
          throw new PeerException(e.peer(), message);
        }
        LOG.warn("{}", message);
      } finally {
        attempt.end();
        if (!spark.isStopped()) {
          spark.cancelJobGroupAndFutureJobs(group(attempt));
        }
      }
    }
  }

  public Cost cost() {
    Cost own = drivers.session().cost();
    return new CostReading(
        own.rounds() + rounds,
        own.bytes() + bytes,
        own.dealerBytes() + dealerBytes,
        own.elapsed(),
        own.partyWait(),
        own.dealerWait());
  }

  private void count(String cost) {
    String[] numbers = cost.split(" ", -1);
    rounds += Long.parseLong(numbers[0]);
    bytes += Long.parseLong(numbers[1]);
    dealerBytes += Long.parseLong(numbers[2]);
  }

  private String group(Attempt attempt) {
    return attempt.name + "/" + drivers.self();
  }

  private void start(Attempt attempt, int number, JavaRDD<Row> rows, Call call) {
    TaskConfig config =
        new TaskConfig(
            attempt.name,
            members,
            TaskConfig.Card.of(taskListener.address),
            keyFile,
            options.ports(),
            TaskSettings.of(options.settings()));
    PartitionTask.Work work = call.work();
    String group = group(attempt);
    taskListener.routeTo(attempt);
    Threads.start(
        "job",
        () -> {
          try {
            spark.setJobGroup(group, attempt.name, true);
            slots.watch(
                () -> {
                  call.consume(barrier(rows, config, work), number);
                  return true;
                });
            attempt.jobSucceeded();
          } catch (Slots.Busy e) {
            attempt.fail(TaskReport.of(Kind.FAILED, String.valueOf(e.getMessage())));
          } catch (Throwable e) {
            String cause = e.toString().lines().limit(2).reduce("", (a, b) -> a + " " + b);
            attempt.fail(TaskReport.of(Kind.FAILED, "Spark's job failed:" + cause));
          }
        });
  }

  private static JavaRDD<Row> barrier(
      JavaRDD<Row> rows, TaskConfig config, PartitionTask.Work work) {
    return rows.rdd()
        .barrier()
        .mapPartitions(new Launch(config, work), true, rows.classTag())
        .toJavaRDD();
  }

  private record Launch(TaskConfig config, PartitionTask.Work work)
      implements Function1<scala.collection.Iterator<Row>, scala.collection.Iterator<Row>>,
          Serializable {
    @Override
    public scala.collection.Iterator<Row> apply(scala.collection.Iterator<Row> rows) {
      return CollectionConverters.asScala(
          PartitionTask.start(config, work, CollectionConverters.asJava(rows)));
    }
  }

  @Override
  public void close() {
    taskListener.close();
  }
}
