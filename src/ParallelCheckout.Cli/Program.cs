using ParallelCheckout;
using ParallelCheckout.Cli;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Cli.Routing;

using var host = ConsoleHost.Open();
var process = new OwnProcess(host, args);
var invocation = new Invocation { Directory = process.StartFolder, Cancellation = host.Interrupted };
return App.Run(args, new Session(invocation, host.Terminal) { Process = process });
