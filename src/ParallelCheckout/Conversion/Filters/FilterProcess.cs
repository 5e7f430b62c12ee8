using System.Diagnostics;
using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion.Filters;

/// <summary>How a filter process answered for one file.</summary>
internal enum FilterStatus
{
    Success,
    Delayed,

    /// <summary>It cannot do this file.</summary>
    Error,

    /// <summary>It does not filter in this direction, or no longer.</summary>
    Declined,
}

/// <summary>
/// One process that speaks https://git-scm.com/docs/gitattributes#_long_running_filter_process, for one thread at
/// a time. After a <see cref="ProgramException"/> it has ended.
/// </summary>
internal sealed class FilterProcess : IDisposable
{
    private const string PathKey = "pathname=";

    private readonly ChildProgram program;
    private readonly PacketLines lines;
    private List<string>? capabilities;

    public FilterProcess(ProcessStartInfo start, Feedback feedback, CancellationToken cancellation)
    {
        program = new ChildProgram(start, feedback, cancellation);
        lines = new PacketLines(program.Input, program.Output, program.Failure);
    }

    /// <inheritdoc cref="ContentOrigin.Describe"/>
    public string[] Origin { get; init; } = [];

    /// <summary>The files that it has put off. The caller removes those that it is done with.</summary>
    public Dictionary<GitPath, FilterRequest> Delayed { get; } = [];

    /// <inheritdoc cref="ChildProgram.LastErrors"/>
    public string[] LastErrors => program.LastErrors();

    public FilterStatus Send(FilterRequest request, Blob content, Stream output)
    {
        capabilities ??= ShakeHands();
        string command = request.Command;
        if (!capabilities.Contains($"capability={command}"))
        {
            return FilterStatus.Declined;
        }

        List<string> header = [$"command={command}", PathKey + Encoding.Latin1.GetString(request.Path.Span)];
        if (!request.Blob.IsNone)
        {
            header.AddRange([.. Origin, $"blob={request.Blob}"]);
        }

        bool mayDelay = request.DeliverLater is not null && capabilities.Contains("capability=delay");
        lines.WriteList(mayDelay ? [.. header, "can-delay=1"] : header);
        lines.WriteContent(content);

        string? status = ReadStatus();
        if (status == "success")
        {
            lines.ReadContent(output);
            status = ReadStatus() ?? status;
        }

        switch (status)
        {
            case "success":
                return FilterStatus.Success;
            case "delayed" when mayDelay:
                Delayed[request.Path] = request;
                request.IsDelayed = true;
                return FilterStatus.Delayed;
            case "error":
                return FilterStatus.Error;
            case "abort":
                capabilities.Remove($"capability={command}");
                return FilterStatus.Error;
            default:
                throw program.Failure($"it answered with the status '{status}'");
        }
    }

    /// <summary>Waits until some delayed files are ready. None means that no more will come.</summary>
    public List<GitPath> AwaitReady()
    {
        lines.WriteList(["command=list_available_blobs"]);
        var paths = lines.ReadList();
        if (ReadStatus() != "success")
        {
            throw program.Failure("it could not list the files that it had delayed");
        }

        return [.. paths.Where(line => line.StartsWith(PathKey, StringComparison.Ordinal)).Distinct()
            .Select(line => new GitPath(Encoding.Latin1.GetBytes(line[PathKey.Length..])))];
    }

    public void Dispose() => program.Dispose();

    private List<string> ShakeHands()
    {
        lines.WriteList(["git-filter-client", "version=2"]);
        if (lines.ReadList() is not ["git-filter-server", "version=2"])
        {
            throw program.Failure("it does not speak version 2 of git's filter protocol");
        }

        lines.WriteList(["capability=clean", "capability=smudge", "capability=delay"]);
        return lines.ReadList();
    }

    private string? ReadStatus() =>
        lines.ReadList().FindLast(line => line.StartsWith("status=", StringComparison.Ordinal))?["status=".Length..];
}
