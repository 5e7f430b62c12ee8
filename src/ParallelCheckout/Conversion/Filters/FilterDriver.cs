using System.Collections.Concurrent;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Conversion.Filters;

/// <summary>
/// One <c>[filter "name"]</c> section of the configuration, and the processes started for it. Thread-safe.
/// </summary>
internal sealed class FilterDriver(
    IRepository repository, string name, Feedback feedback, CancellationToken cancellation) : IDisposable
{
    private readonly string? process = repository.Config.Get($"filter.{name}.process");
    private readonly string? smudge = repository.Config.Get($"filter.{name}.smudge");
    private readonly string? clean = repository.Config.Get($"filter.{name}.clean");
    private readonly bool required = repository.Config.GetBool($"filter.{name}.required") == true;
    private readonly ProgramGate gate = new(repository.Config, name);
    private readonly ConcurrentStack<FilterProcess> idle = [];

    public string Name => name;

    public ContentOrigin? Origin { get; init; }

    public bool IsConfigured => (process ?? smudge ?? clean) is not null;

    public bool IsParallel => gate.IsParallel;

    /// <summary>As in git, a process takes the place of both commands, even when it is empty.</summary>
    public string Command(FilterDirection direction) =>
        process ?? (direction == FilterDirection.Smudge ? smudge : clean) ?? "";

    public bool Handles(FilterDirection direction) => Command(direction).Length > 0;

    /// <summary>Fails now if a required filter is sure to fail later, when files have changed.</summary>
    public void CheckReady(GitPath path)
    {
        if (!required)
        {
            if (name == "lfs" && !IsConfigured)
            {
                feedback.Warn(
                    $"Git LFS is not set up, so '{path}' and files like it are written as pointers. "
                    + "Install git-lfs, then run 'git lfs install' and 'git lfs pull'.");
            }

            return;
        }

        var request = new FilterRequest(FilterDirection.Smudge, path);
        if (!Handles(request.Direction))
        {
            throw Failure(request, "no command is set for that");
        }

        if (FilterCommand.MissingProgram(repository, Command(request.Direction), cancellation) is { } program)
        {
            throw CheckoutException.Fatal(
                $"'{path}' needs the filter '{name}', but its program {program} was not found. "
                + $"Install {program} or add it to PATH.");
        }
    }

    /// <summary>False when the content is to pass unfiltered, which a required filter never allows.</summary>
    public bool Apply(FilterRequest request, Blob content, Stream output)
    {
        try
        {
            if (Handles(request.Direction) && Run(request, content, output))
            {
                return true;
            }

            return required ? throw Failure(request, "it is required but offers no such conversion") : false;
        }
        catch (ProgramException error) when (!required)
        {
            feedback.Warn(
                $"{Describe(request, error.Message)} The filter is not required, so the file is taken as it is.");
            return false;
        }
        catch (ProgramException error)
        {
            throw Failure(request, error.Message);
        }
    }

    /// <summary>
    /// Collects and delivers every delayed file, and ends the processes. No other thread may be using the driver.
    /// </summary>
    public void Finish()
    {
        foreach (var running in idle.Where(running => running.Delayed.Count > 0))
        {
            CollectDelayed(running);
        }

        Dispose();
    }

    public void Dispose()
    {
        while (idle.TryPop(out var running))
        {
            running.Dispose();
        }
    }

    /// <summary>Asks until the list is empty, as the protocol promises: a filter may tidy up only then.</summary>
    private void CollectDelayed(FilterProcess running)
    {
        var current = running.Delayed.Values.First();
        try
        {
            while (running.AwaitReady() is { Count: > 0 } ready)
            {
                foreach (var path in ready)
                {
                    current = running.Delayed.Remove(path, out var request)
                        ? request
                        : throw new ProgramException($"it offered '{path}', which it had not delayed");
                    using var output = new Spool();
                    if (running.Send(current with { DeliverLater = null }, default, output) != FilterStatus.Success)
                    {
                        throw new ProgramException("it delayed the file and then reported an error");
                    }

                    current.DeliverLater!(output.Content);
                }

                current = running.Delayed.Values.FirstOrDefault(current);
            }

            if (running.Delayed.Count > 0)
            {
                throw new ProgramException("it delayed the file and never delivered it");
            }
        }
        catch (ProgramException error)
        {
            throw Failure(current, error.Message);
        }
    }

    private bool Run(FilterRequest request, Blob content, Stream output)
    {
        using var turn = gate.Enter();
        if (process is null)
        {
            using var program = new ChildProgram(
                repository.Shell(FilterCommand.Expand(Command(request.Direction), request.Path)),
                feedback,
                cancellation);
            program.Run(content, output);
            return true;
        }

        var running = idle.TryPop(out var reused)
            ? reused
            : new FilterProcess(repository.Shell(process), feedback, cancellation)
            {
                Origin = Origin?.Describe(repository) ?? [],
            };
        FilterStatus status;
        try
        {
            status = running.Send(request, content, output);
        }
        catch (Exception error)
        {
            // The next file gets a new process, but what this one had put off is lost with it.
            running.Dispose();
            if (error is ProgramException && running.Delayed.Count > 0)
            {
                throw Failure(request, error.Message);
            }

            throw;
        }

        idle.Push(running);
        return status == FilterStatus.Error
            ? throw new ProgramException("it reported an error")
            : status != FilterStatus.Declined;
    }

    private string Describe(FilterRequest request, string cause) =>
        $"the filter '{name}' could not {request.Command} '{request.Path}': {cause}.";

    private CheckoutException Failure(FilterRequest request, string cause) =>
        CheckoutException.Fatal(
            $"{Describe(request, cause)} Check "
            + $"filter.{name}.{(process is null ? request.Command : "process")} in git's configuration.");
}
