//! The clients of data stores, and the frameworks that reset them.

use hookset_guard::commands;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Sql,
    /// SQL in which a backslash escapes a quote and `#` begins a comment.
    MySql,
    Mongo,
    Redis,
}

commands! {
    /// The language in which a run takes statements, as arguments or as input.
    pub(super) fn dialect -> Dialect {
        "mysql" | "mycli" | "mysqlsh" | "clickhouse" | "dolt" => "" => Dialect::MySql,
        "mongosh" => "" => Dialect::Mongo,
        "redis-cli" => "" => Dialect::Redis,
        "psql" | "pgcli" | "sqlite3" | "litecli" | "sqlite-utils" | "duckdb" | "sqlcmd" | "osql" | "isql"
        | "mssql-cli" | "invoke-sqlcmd" | "sqlplus" | "sqlcl" | "usql" | "cqlsh" | "ysqlsh" | "snowsql"
        | "trino" | "presto" | "beeline" | "hive" | "spark-sql" | "impala-shell" | "influx" | "vsql"
        | "db2" => "" => Dialect::Sql,
        "cockroach" | "snow" | "surreal" => "sql" => Dialect::Sql,
        "bq" => "query" => Dialect::Sql,
        "turso" => "db shell" => Dialect::Sql,
        "pscale" => "shell" => Dialect::Sql,
        "wrangler" => "d1 execute" => Dialect::Sql,
        "prisma" | "supabase" | "wp" => "db execute|query" => Dialect::Sql,
        "heroku" => "pg:psql|psql" => Dialect::Sql,
        "fly" | "railway" => ".. connect" => Dialect::Sql,
        "aws" => "rds-data|redshift-data|athena|dynamodb *execute-statement|start-query-execution" => Dialect::Sql,
        "gcloud" => "spanner .. execute-sql; spanner .. ddl; sql connect" => Dialect::Sql,
        "django-admin" | "rails" => "dbshell|dbconsole|db" => Dialect::Sql,
        "console" => "dbal:run-sql|doctrine:query:sql" => Dialect::Sql,
        "drush" => "sql:query|sql-query|sqlq" => Dialect::Sql,
    }
}

commands! {
    /// The commands that run code with a framework's models at hand.
    pub(super) fn consoles -> () {
        "artisan" | "sail" => ".. tinker",
        "rails" => "runner|r|console|c",
        "django-admin" | "flask" => "shell|shell_plus",
    }
}

commands! {
    /// The commands of each program that erase a data store.
    pub(super) fn resets -> () {
        "dropdb" | "pg_dropcluster" => "*",
        "pg_restore" => "+-c|--clean +-d|--dbname",
        "mysqladmin" => "drop",
        "mongorestore" | "mongoimport" => "+--drop",
        "redis-cli" => "flushall|flushdb",
        "etcdctl" => "del +--prefix|--from-key",
        "influx" => "bucket delete; delete",
        "kafka-topics" => "+--delete",
        "rabbitmqctl" => "reset|force_reset|purge_queue|delete_queue|delete_vhost",
        "sqlite-utils" => "drop-table",
        "prisma" => "migrate reset; db push +--force-reset|--accept-data-loss",
        "drizzle-kit" => "push +--force",
        "supabase" => "db reset",
        "rails" | "rake" =>
            ".. db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:migrate:reset|db:schema:load\
             |db:structure:load|db:truncate_all|db:seed:replant",
        "artisan" | "sail" | "ace" => ".. migrat*:fresh|migrat*:reset|migrat*:refresh|db:wipe|db:truncate",
        "django-admin" => "flush|reset_db|reset_schema; migrate * zero !--plan|--fake",
        "alembic" | "flask" => ".. downgrade base !--sql",
        "mix" => ".. ecto.drop|ecto.reset|ash.reset; ecto.rollback +--all",
        "console" | "symfony" | "doctrine" =>
            ".. doctrine:database:drop|d:d:d|doctrine:schema:drop|orm:schema-tool:drop; \
             .. doctrine:fixtures:load !--append",
        "sequelize" => "db:drop|db:migrate:undo:all",
        "typeorm" | "mikro-orm" => "schema:drop|schema:fresh|migration:fresh",
        "knex" => "migrate:rollback +--all",
        "dotnet" => "ef database drop; ef database update 0",
        "dotnet-ef" | "diesel" | "sqlx" => "database|db drop|reset",
        "cargo" => "sqlx database|db drop|reset",
        "sea-orm-cli" => "migrate fresh|reset|refresh",
        "dbmate" | "migrate" => "drop; down +-all",
        "goose" => ".. reset",
        "flyway" => "clean",
        "liquibase" => "dropall|drop-all",
        "mvn" | "gradle" => ".. flyway:clean|flywayclean|liquibase:dropall",
        "atlas" => "schema clean",
        "wp" => "db drop|reset|clean; site empty",
        "drush" => "sql:drop|sql-drop",
        "heroku" => "pg:reset",
        // What a script holds is not seen, but these names say it.
        "npm" | "pnpm" | "yarn" | "bun" | "make" | "just" =>
            "db[:_-]reset|db[:_-]drop|db[:_-]wipe; run db:reset|db:drop|db:wipe",
    }
}
