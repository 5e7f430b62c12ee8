using ParallelCheckout.Cli.Output;

namespace ParallelCheckout.Cli;

/// <summary>All that a command knows of the process around it, so that tests can run commands in process.</summary>
internal sealed record Session(Invocation Invocation, Terminal Terminal);
