using System.Runtime.InteropServices;

namespace ParallelCheckout.FileSystem.Windows;

/// <summary>Asks the Restart Manager which processes have a file open. Nothing is ever restarted.</summary>
internal static unsafe partial class RestartManager
{
    private const string Library = "rstrtmgr.dll";

    /// <summary>
    /// Each as "name (process 123)". Empty when Windows does not know, as for a holder on another machine.
    /// </summary>
    public static List<string> Holders(string[] files)
    {
        const int SessionKeyLength = 33;
        char* key = stackalloc char[SessionKeyLength];
        uint session;
        if (RmStartSession(&session, 0, key) != 0)
        {
            return [];
        }

        try
        {
            return RmRegisterResources(session, files.Length, files, 0, 0, 0, 0) == 0 ? ReadList(session) : [];
        }
        finally
        {
            _ = RmEndSession(session);
        }
    }

    private static List<string> ReadList(uint session)
    {
        // RM_PROCESS_INFO starts with the process id and its start time; the name follows.
        const int RecordBytes = 668, Name = 12, MostHolders = 64;
        var holders = new List<string>();
        int needed = 0, count = MostHolders;
        uint rebootReasons;
        fixed (byte* records = new byte[MostHolders * RecordBytes])
        {
            if (RmGetList(session, &needed, &count, records, &rebootReasons) == 0)
            {
                for (byte* record = records; holders.Count < Math.Min(needed, count); record += RecordBytes)
                {
                    holders.Add($"{new string((char*)(record + Name))} (process {*(uint*)record})");
                }
            }
        }

        return holders;
    }

    [LibraryImport(Library)]
    [DefaultDllImportSearchPaths(DllImportSearchPath.System32)]
    private static partial int RmStartSession(uint* session, uint flags, char* key);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf16)]
    [DefaultDllImportSearchPaths(DllImportSearchPath.System32)]
    private static partial int RmRegisterResources(
        uint session, int fileCount, string[] files, int processCount, nint processes, int serviceCount, nint services);

    [LibraryImport(Library)]
    [DefaultDllImportSearchPaths(DllImportSearchPath.System32)]
    private static partial int RmGetList(uint session, int* needed, int* count, byte* records, uint* rebootReasons);

    [LibraryImport(Library)]
    [DefaultDllImportSearchPaths(DllImportSearchPath.System32)]
    private static partial int RmEndSession(uint session);
}
