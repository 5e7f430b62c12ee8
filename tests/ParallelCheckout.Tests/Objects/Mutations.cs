namespace ParallelCheckout.Tests.Objects;

internal static class Mutations
{
    /// <summary>A copy with a few bits or bytes changed, and sometimes its end cut off.</summary>
    public static byte[] Of(byte[] sound, Random random)
    {
        byte[] damaged = sound[..(random.Next(5) == 0 ? random.Next(sound.Length + 1) : sound.Length)];
        for (int changes = random.Next(1, 4); changes > 0 && damaged.Length > 0; changes--)
        {
            ref byte target = ref damaged[random.Next(damaged.Length)];
            target = random.Next(3) switch
            {
                0 => (byte)(target ^ (1 << random.Next(8))),
                1 => byte.MaxValue,
                _ => (byte)random.Next(256),
            };
        }

        return damaged;
    }
}
