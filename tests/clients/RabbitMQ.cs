// A stub of the signatures of RabbitMQ.Client 7 that the code uses, so that the check needs no NuGet.
using System;
using System.Threading.Tasks;
using Table = System.Collections.Generic.IDictionary<string, object>;

namespace RabbitMQ.Client {
    class BasicProperties {
        public bool Persistent;
        public byte Priority;
        public string Expiration, MessageId;
        public Table Headers;
    }
    class BasicGetResult {
        public ulong DeliveryTag;
        public bool Redelivered;
        public string Exchange, RoutingKey;
        public BasicProperties BasicProperties;
        public ReadOnlyMemory<byte> Body;
    }
    interface IChannel {
        Task BasicAckAsync(ulong deliveryTag, bool multiple);
        Task BasicNackAsync(ulong deliveryTag, bool multiple, bool requeue);
        Task BasicRejectAsync(ulong deliveryTag, bool requeue);
        Task BasicQosAsync(uint prefetchSize, ushort prefetchCount, bool global);
        Task BasicPublishAsync(string exchange, string routingKey, bool mandatory,
            BasicProperties basicProperties, ReadOnlyMemory<byte> body);
        Task BasicConsumeAsync(string queue, bool autoAck, Events.AsyncEventingBasicConsumer consumer);
        Task BasicConsumeAsync(string queue, bool autoAck, string consumerTag, bool noLocal,
            bool exclusive, Table arguments, Events.AsyncEventingBasicConsumer consumer);
        Task BasicCancelAsync(string consumerTag);
        Task<BasicGetResult> BasicGetAsync(string queue, bool autoAck);
        Task ExchangeDeclareAsync(string exchange, string type, bool durable, bool autoDelete,
            Table arguments = null, bool passive = false);
        Task ExchangeBindAsync(string destination, string source, string routingKey, Table arguments = null);
        Task QueueDeclareAsync(string queue, bool durable, bool exclusive, bool autoDelete,
            Table arguments = null, bool passive = false);
        Task QueueBindAsync(string queue, string exchange, string routingKey, Table arguments = null);
        Task QueuePurgeAsync(string queue);
        Task QueueDeleteAsync(string queue);
        Task CloseAsync();
    }
}

namespace RabbitMQ.Client.Events {
    class BasicDeliverEventArgs : BasicGetResult { public string ConsumerTag; }
    class AsyncEventingBasicConsumer(IChannel channel) {
        public event Func<object, BasicDeliverEventArgs, Task> ReceivedAsync;
        public Task HandleBasicDeliverAsync(string consumerTag, ulong deliveryTag, bool redelivered,
            string exchange, string routingKey, BasicProperties properties, ReadOnlyMemory<byte> body) => null;
    }
}
