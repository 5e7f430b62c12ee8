using ParallelCheckout;
using ParallelCheckout.Cli;
using ParallelCheckout.Cli.Output;

using var host = ConsoleHost.Open();
return App.Run(
    args,
    new Session(
        new Invocation { Directory = Environment.CurrentDirectory, Cancellation = host.Interrupted }, host.Terminal));
