using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Cli.Routing;

/// <summary>
/// A command line, and what the options before the command's name have said so far. These are read apart from the
/// command's own, as "switch" gives -c and -C another meaning.
/// </summary>
/// <param name="Words">What is still to be read. After the global options, the command's name comes first.</param>
internal sealed record Call(string[] Words, Session Session)
{
    public string Name => Words is [var name, ..] ? name : "";

    /// <summary>Why the global options are not for pcheckout to follow; null if they are.</summary>
    public string? Obstacle { get; private init; }

    /// <summary>
    /// Git passes several options on through the environment, so that hooks and filters have them too.
    /// </summary>
    private Variable[] Variables { get; init; } = [];

    private Invocation Invocation => Session.Invocation;

    public Call AfterGlobalOptions()
    {
        var call = this;
        while (call.Obstacle is null && call.Name is ['-', ..] and not ("-h" or "--help" or "-v" or "--version"))
        {
            call = call.AfterOption();
        }

        return call;
    }

    public bool HasEnvironmentOf(Call other) =>
        Variables.Length == other.Variables.Length && Invocation.Directory == other.Invocation.Directory;

    public void SetVariables()
    {
        foreach (var variable in Variables)
        {
            Environment.SetEnvironmentVariable(variable.Name, variable.Value);
        }
    }

    private Call AfterOption()
    {
        string[] parts = Name.StartsWith("--", StringComparison.Ordinal) ? Name.Split('=', 2) : [Name];
        string option = parts[0];
        if (option is not ("-C" or "-c" or "--config-env" or "--git-dir" or "--work-tree" or "--namespace"))
        {
            return (this with { Words = Words[1..] }).WithFlag(Name);
        }

        if (parts is [_, var attached])
        {
            return (this with { Words = Words[1..] }).WithValue(option, attached);
        }

        return Words is [_, var value, .. var rest]
            ? (this with { Words = rest }).WithValue(option, value)
            : this with { Obstacle = $"{option} needs a value." };
    }

    private Call WithFlag(string flag) => flag switch
    {
        "-p" or "--paginate" => this with { Session = Session with { Paginates = true } },
        "-P" or "--no-pager" => this with { Session = Session with { Paginates = false } },
        "--literal-pathspecs" => WithVariable("GIT_LITERAL_PATHSPECS", "1"),
        "--no-literal-pathspecs" => WithVariable("GIT_LITERAL_PATHSPECS", "0"),
        "--glob-pathspecs" => WithVariable("GIT_GLOB_PATHSPECS", "1"),
        "--noglob-pathspecs" => WithVariable("GIT_NOGLOB_PATHSPECS", "1"),
        "--icase-pathspecs" => WithVariable("GIT_ICASE_PATHSPECS", "1"),
        "--no-replace-objects" => WithVariable("GIT_NO_REPLACE_OBJECTS", "1"),
        "--no-optional-locks" => WithVariable("GIT_OPTIONAL_LOCKS", "0"),
        "--no-advice" => WithVariable("GIT_ADVICE", "0"),
        _ => this with
        {
            Obstacle = $"'{flag}' is not supported before the command. "
                + "A command's own options go after its name. See 'pcheckout --help'.",
        },
    };

    private Call WithValue(string option, string value) => option switch
    {
        "-C" => InFolder(value),
        "-c" => WithSetting(value),
        "--config-env" => WithSettingFromVariable(value),
        _ when value == "" => this with { Obstacle = $"{option} needs a value." },
        "--git-dir" => WithVariable("GIT_DIR", value),
        "--work-tree" => WithVariable("GIT_WORK_TREE", value),
        _ => WithVariable("GIT_NAMESPACE", value),
    };

    private Call InFolder(string folder)
    {
        if (Session.Process is { IsAllText: false })
        {
            return this;
        }

        // On Unix, ".." after a link is the parent of the link's target.
        string path = OperatingSystem.IsWindows()
            ? Path.GetFullPath(folder, Invocation.Directory)
            : HostPaths.Real(Path.Combine(Invocation.Directory, folder));
        var moved = Invocation with { Directory = path, ShellFolder = Invocation.ShellFolder ?? Invocation.Directory };
        return Directory.Exists(path)
            ? this with { Session = Session with { Invocation = moved } }
            : throw CheckoutException.Fatal($"cannot change to '{folder}': there is no such folder.");
    }

    private Call WithSetting(string setting) => this with
    {
        Session = Session with { Invocation = Invocation with { Settings = [.. Invocation.Settings, setting] } },
    };

    private Call WithSettingFromVariable(string assignment) =>
        assignment.Split('=') is [var key, var name] && Environment.GetEnvironmentVariable(name) is { } value
            ? WithSetting($"{key}={value}")
            : this with { Obstacle = "--config-env takes key=VARIABLE, and that variable must be set." };

    private Call WithVariable(string name, string value) => Session.Process is null
        ? this with { Obstacle = $"Setting {name} takes a process of pcheckout's own." }
        : this with { Variables = [.. Variables, new Variable(name, value)] };

    private sealed record Variable(string Name, string Value);
}
