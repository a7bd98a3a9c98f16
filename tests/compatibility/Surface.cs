using System;
using System.Linq;
using System.Reflection;

/// <summary>Prints all that a game's code can name in the package, a member a line.</summary>
static class Surface
{
    const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    static void Main()
    {
        Assembly[] assemblies = { typeof(Impel.Brain).Assembly, typeof(Surface).Assembly };
        foreach (Type type in assemblies.SelectMany(each => each.GetExportedTypes()))
        {
            if (type.Namespace?.StartsWith("Impel") != true) continue;
            string name = $"{type.Namespace}.{Named(type)}";
            Console.WriteLine($"{name} is {Named(type.BaseType ?? typeof(object))}");
            foreach (Type each in type.IsEnum ? Type.EmptyTypes : type.GetInterfaces())
                if (type.BaseType?.GetInterfaces().Contains(each) != true) Console.WriteLine($"{name} is {Named(each)}");
            foreach (MemberInfo member in type.GetMembers(Own))
                if (Described(member) is string text) Console.WriteLine($"{name}: {text}");
        }
    }

    // A property is its accessors, so that the loss of a setter shows.
    static string Described(MemberInfo member) => member switch
    {
        FieldInfo { IsSpecialName: true } => null,
        FieldInfo { IsLiteral: true } field => $"{field.Name} = {field.GetRawConstantValue()}",
        FieldInfo field => $"{(field.IsStatic ? "static " : "")}{Named(field.FieldType)} {field.Name}",
        MethodInfo method => $"{(method.IsStatic ? "static " : "")}{Named(method.ReturnType)} {method.Name}({Parameters(method)})",
        ConstructorInfo constructor => $"new({Parameters(constructor)})",
        _ => null,
    };

    static string Parameters(MethodBase method) => string.Join(", ", method.GetParameters().Select(each =>
        $"{Named(each.ParameterType)} {each.Name}{(each.HasDefaultValue ? " = ..." : "")}"));

    static string Named(Type type) =>
        type.IsByRef ? $"ref {Named(type.GetElementType())}"
        : !type.IsGenericType ? type.Name
        : $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Named))}>";
}
