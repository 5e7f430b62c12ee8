using System.Reflection;
using System.Runtime.InteropServices;

namespace ParallelCheckout.Benchmarks.Scenarios;

/// <summary>The pcheckout programs to time.</summary>
/// <param name="Main">What publishing gives on this machine, or the program that the user named.</param>
/// <param name="ReadyToRun">The build of the Windows tool package, if the main one is native.</param>
internal sealed record Builds(string Main, string? ReadyToRun = null)
{
    public static Builds Publish(string folder)
    {
        Console.WriteLine("Publishing pcheckout");
        string main = PublishOne(Path.Combine(folder, "pcheckout"));
        bool isNative = !File.Exists(Path.ChangeExtension(main, ".dll"));
        return new(main, isNative ? PublishOne(Path.Combine(folder, "ready-to-run"), "-p:PublishAot=false") : null);
    }

    private static string PublishOne(string folder, params string[] options)
    {
        string project = typeof(Builds).Assembly
            .GetCustomAttributes<AssemblyMetadataAttribute>()
            .Single(item => item.Key == "CliProject").Value!;
        Scratch.Delete(Directory.CreateDirectory(folder).FullName);
        string runtime = RuntimeInformation.RuntimeIdentifier;
        new Command("dotnet", ["publish", "-c", "Release", "-r", runtime, "-o", folder, .. options]).Text(project);
        return Path.Combine(folder, OperatingSystem.IsWindows() ? "pcheckout.exe" : "pcheckout");
    }
}
