using ParallelCheckout;
using ParallelCheckout.Cli;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Cli.Routing;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository.Transport;

if (args is [StandIn.Flag, var pipe, .. var gitArguments])
{
    return (int)StandIn.Run(pipe, gitArguments, Console.OpenStandardInput(), Console.OpenStandardOutput());
}

Host.Claim();
using var host = ConsoleHost.Open();
var process = new OwnProcess(host, args);
var invocation = new Invocation
{
    Directory = process.StartFolder,
    Cancellation = host.Interrupted,
    OwnCommand = OwnProcess.Command,
};
return App.Run(args, new Session(invocation, host.Terminal) { Process = process });
