using System.Globalization;
using System.Text;

namespace ParallelCheckout.Benchmarks;

/// <summary>Seeded paths and text that compress, and match the grep patterns, roughly as a C project's do.</summary>
internal static class SourceText
{
    private static readonly string[] Words =
        [
            "static", "int", "struct", "device", "return", "if", "(err)", "const", "void", "buffer", "=", "NULL;",
            "size_t", "unsigned", "long", "{", "}", "flags", "lock"
        ];

    /// <summary>
    /// Sixteen files to a folder and sixteen folders to a parent; the order of the numbers is the order of the paths.
    /// </summary>
    public static string PathOf(int number) =>
        $"part{number >> 12:x3}/module{(number >> 8) & 15:x}/unit{(number >> 4) & 15:x}/source{number & 15:x}.c";

    public static byte[] Lines(int seed, int count)
    {
        var random = new Random(seed);
        var text = new StringBuilder();
        for (int line = 0; line < count; line++)
        {
            text.Append(random.Next(2000) switch { 0 => "extern double *table;", 1 => "abcd0", _ => "" });
            for (int words = random.Next(8); words > 0; words--)
            {
                text.Append(Words[random.Next(Words.Length)]).Append(' ');
            }

            text.Append(CultureInfo.InvariantCulture, $"v{random.Next(1000)}\n");
        }

        return Encoding.ASCII.GetBytes(text.ToString());
    }
}
