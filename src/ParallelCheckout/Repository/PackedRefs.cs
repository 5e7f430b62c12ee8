using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository;

/// <summary>Searches the packed-refs file, whose lines are an id, a space and a name. No name holds a space.</summary>
internal static class PackedRefs
{
    public static ObjectId Find(string commonDirectory, string name) =>
        name.StartsWith("refs/", StringComparison.Ordinal) ? List(commonDirectory, name).Find(found => found.Name == name)?.Id ?? default : default;

    public static List<Ref> List(string commonDirectory, string prefix)
    {
        string file = Path.Join(commonDirectory, "packed-refs");
        ReadOnlySpan<byte> rest = File.Exists(file) ? File.ReadAllBytes(file) : [];
        byte[] wanted = Encoding.UTF8.GetBytes(" " + prefix);
        List<Ref> refs = [];
        while (rest.IndexOf(wanted) is >= 0 and var space)
        {
            string id = Encoding.ASCII.GetString(rest[(rest[..space].LastIndexOf((byte)'\n') + 1)..space]);
            int length = rest[space..].IndexOf((byte)'\n');
            if (length < 0 || !ObjectId.TryParse(id, out var parsed))
            {
                throw CheckoutException.Fatal($"'{file}' is damaged; 'git refs verify' says where.");
            }

            refs.Add(new Ref(Encoding.UTF8.GetString(rest[(space + 1)..(space + length)]), parsed));
            rest = rest[(space + length)..];
        }

        return refs;
    }
}
