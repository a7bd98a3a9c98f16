using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    internal static unsafe class Rows
    {
        public static Line* Run(Frame* frame, Line* line, Line* end) => line;
    }
}
