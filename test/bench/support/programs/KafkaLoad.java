import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Two producers and one consumer with default settings. Arguments: topic, count, file, and the three addresses. */
public class KafkaLoad {
  static Map<String, Object> settings(String address) {
    return new HashMap<>(Map.of("bootstrap.servers", address, "enable.metrics.push", false));
  }

  static void produce(String address, String topic, int first, int count) {
    try (var producer = new KafkaProducer<>(settings(address), new StringSerializer(), new StringSerializer())) {
      for (int id = first; id < count; id += 2) {
        var order = "{\"id\":" + id + ",\"item\":\"green tea\",\"quantity\":2,\"total\":12.5}";
        producer.send(new ProducerRecord<>(topic, Integer.toString(id), order));
      }
    }
  }

  public static void main(String[] args) throws Exception {
    var topic = args[0];
    var count = Integer.parseInt(args[1]);
    var places = new int[count * 2];
    var group = settings(args[5]);
    group.putAll(Map.of("group.id", topic, "auto.offset.reset", "earliest"));
    try (var consumer = new KafkaConsumer<>(group, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      while (consumer.assignment().isEmpty()) consumer.poll(Duration.ofMillis(20));
      consumer.assignment().forEach(consumer::position);

      long start = System.nanoTime();
      new Thread(() -> produce(args[3], topic, 0, count)).start();
      new Thread(() -> produce(args[4], topic, 1, count)).start();
      for (int seen = 0; seen < count; ) {
        for (var record : consumer.poll(Duration.ofMillis(100))) {
          int id = Integer.parseInt(record.key());
          places[id * 2] = record.partition();
          places[id * 2 + 1] = (int) record.offset();
          seen++;
        }
      }
      consumer.commitSync();
      System.out.println((System.nanoTime() - start) / 1e6);
    }
    try (var file = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(args[2])))) {
      for (int number : places) file.writeInt(number);
    }
  }
}
