using System.Runtime.CompilerServices;
using ParallelCheckout.FileSystem.Unix;

// With it ReadyToRun compiles the native calls ahead of time; without it each needs a stub built at start-up.
[assembly: DisableRuntimeMarshalling]

namespace ParallelCheckout.FileSystem;

/// <summary>
/// The process that the engine runs in. In any but pcheckout's own it is a guest: it changes no process-wide setting,
/// and the variables that tie the host to a repository, as in a hook, have no say.
/// </summary>
internal static class Host
{
    private static bool hasExpected;

    public static bool IsOurs { get; private set; }

    public static long MostOpenFiles => OperatingSystem.IsWindows() ? int.MaxValue : UnixHost.MostOpenFiles();

    /// <summary>Those that say where a repository is. They must not reach a program in another one.</summary>
    public static string[] PlaceVariables =>
        ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];

    /// <summary>Those that say how to see it.</summary>
    public static string[] ViewVariables =>
    [
        "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_ATTR_SOURCE", "GIT_CONFIG", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE",
        "GIT_NAMESPACE", "GIT_NO_REPLACE_OBJECTS", "GIT_QUARANTINE_PATH", "GIT_REFERENCE_BACKEND",
        "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE",
    ];

    /// <summary>The program calls this first.</summary>
    public static void Claim() => IsOurs = true;

    /// <summary>
    /// Puts off collecting garbage, once, while large arrays are filled that will stay. A collection would read their
    /// fresh pages, and on Linux each then faults a second time and interrupts every other core.
    /// </summary>
    public static void ExpectLargeArrays(long bytes)
    {
        const int SmallObjects = 8 << 20, Least = 2 << 20, Most = 192 << 20;
        if (IsOurs && bytes > Least && !Interlocked.Exchange(ref hasExpected, true))
        {
            bytes = Math.Min(bytes, Most);
            _ = GC.TryStartNoGCRegion(SmallObjects + bytes, lohSize: bytes, disallowFullBlockingGC: true);
        }
    }

    /// <summary>
    /// Gives the next program the signal settings that git would. Once is not enough: the runtime sets its own again
    /// when it loads its compiler.
    /// </summary>
    public static void PrepareForChild()
    {
        if (IsOurs && !OperatingSystem.IsWindows())
        {
            UnixHost.LetChildrenDieOfBrokenPipes();
        }
    }

    /// <summary>One of the variables above.</summary>
    public static string? RepositoryVariable(string name) => IsOurs ? Environment.GetEnvironmentVariable(name) : null;
}
