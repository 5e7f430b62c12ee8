using ParallelCheckout;
using ParallelCheckout.Cli;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Cli.Routing;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.SkippedPaths;

if (args is [StandIn.Flag, var pipe, .. var gitArguments])
{
    return (int)StandIn.Run(pipe, gitArguments, Console.OpenStandardInput(), Console.OpenStandardOutput());
}

Host.Claim();
if (args is [GuardCall.Flag, .. var words])
{
    return GuardCall.Run(Environment.CurrentDirectory, words, Console.OpenStandardError());
}

using var host = ConsoleHost.Open();
var process = new OwnProcess(host, args);
var invocation = new Invocation
{
    Directory = process.StartFolder,
    Cancellation = host.Interrupted,
    OwnCommand = OwnProcess.Command,
};
return App.Run(args, new Session(invocation, host.Terminal) { Process = process });
