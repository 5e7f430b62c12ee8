using System.Globalization;

namespace ParallelCheckout.Cli.Output;

/// <summary>The text of the progress line, short enough for 80 columns.</summary>
internal static class ProgressLine
{
    public static string Format(ProgressState state, TimeSpan elapsed)
    {
        string files = state.TotalFiles > 0
            ? $"{state.Files * 100 / state.TotalFiles}% ({state.Files}/{state.TotalFiles})"
            : $"{state.Files}";
        string bytes = state.Bytes > 0
            ? $", {Size(state.Bytes)} | {Size(state.Bytes / Math.Max(elapsed.TotalSeconds, 0.001))}/s"
            : "";
        string meanwhile = state.FilesMeanwhile > 0 ? $", {state.FilesMeanwhile} files" : "";
        return $"{state.Title}: {files}{bytes}{meanwhile}";
    }

    private static string Size(double bytes) => bytes switch
    {
        >= 1 << 30 => string.Create(CultureInfo.InvariantCulture, $"{bytes / (1 << 30):F2} GiB"),
        >= 1 << 20 => string.Create(CultureInfo.InvariantCulture, $"{bytes / (1 << 20):F1} MiB"),
        _ => string.Create(CultureInfo.InvariantCulture, $"{bytes / (1 << 10):F1} KiB"),
    };
}
