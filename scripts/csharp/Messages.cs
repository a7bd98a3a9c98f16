using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

/// <summary>Reads what client.py writes. It is not JSON, which Mono has no reader for.</summary>
static class Messages
{
    /// <summary>A dictionary, an array, a string, a double, a long, a bool or null.</summary>
    public static object Read(BinaryReader input, int tag) => tag switch
    {
        'm' => Enumerable.Range(0, input.ReadInt32()).ToDictionary(_ => (string)Next(input), _ => Next(input)),
        'l' => Enumerable.Range(0, input.ReadInt32()).Select(_ => Next(input)).ToArray(),
        's' => Encoding.UTF8.GetString(input.ReadBytes(input.ReadInt32())),
        'd' => input.ReadDouble(),
        'q' => input.ReadInt64(),
        '?' => input.ReadBoolean(),
        _ => null,
    };

    public static Dictionary<string, object> Fields(this object value) => (Dictionary<string, object>)value;

    public static bool Has(this object value, string key) =>
        value is Dictionary<string, object> fields && fields.ContainsKey(key);

    public static object At(this object value, string key) => value.Fields()[key];

    static object Next(BinaryReader input) => Read(input, input.ReadByte());
}
