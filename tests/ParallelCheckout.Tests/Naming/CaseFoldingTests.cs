using System.Runtime.InteropServices;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Tests.Naming;

public sealed class CaseFoldingTests(NtfsVolume ntfs)
{
    [Fact]
    public void Every_letter_folds_as_in_a_real_volumes_table()
    {
        char[] table = MemoryMarshal.Cast<byte, char>(ntfs.ReadUpCase()).ToArray();

        Assert.Equal(char.MaxValue + 1, table.Length);
        Assert.Empty(Enumerable.Range(0, table.Length)
            .Where(unit => CaseFolding.Upper((char)unit) != table[unit])
            .Select(unit => $"U+{unit:X4}")
            .ToArray());
    }
}
